package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// unknownInstances records the gap, or if another explains it already, what that one hides.
func (s *scope) unknownInstances(block *config.Block, option repetition, address string, by *value.Value) {
	if !s.uncertain && s.Prior != nil {
		s.unknownRepetitions = append(s.unknownRepetitions, unknownRepetition{s, option, address, by})
	}
	// An unknown number of data sources is only an unknown value.
	if s.uncertain || block.Type == "data" || block.Type == "ephemeral" {
		return
	}
	subject, hides := s.node.prefix+address, []string{s.prefix + address + "["}
	// The instance that has no key is one of them if the block is enabled, or if it moves to [0].
	switch {
	case option.name == "for_each":
	case block.Type == "module":
		hides = append(hides, s.prefix+address+".")
	case option.name == "enabled" || s.prior[s.prefix+address] != nil:
		hides = append(hides, s.prefix+address)
	}
	if failure := s.failureOf(subject); failure != nil {
		failure.Hides = append(failure.Hides, hides...)
		return
	}
	origins := by.Identity().Origins
	cause := describeOrigins(origins)
	if origin, unchanged := by.Origin(); unchanged && origin.Kind == model.FromPlaceholder && origin.Address == s.prefix+address {
		cause = "an expression that fails"
	}
	gap := s.gap(model.Gap{
		Code: model.GapUnknownInstances, Subject: cause, Location: s.place(option.expression.Range()), Hides: hides, Remedy: remedyFor(origins),
	})
	// One unknown often decides the instances of dozens of blocks, and has one remedy.
	if !s.node.undecided[address] || s.undecided[cause] == nil {
		s.node.undecided[address] = true
		s.undecided[cause] = append(s.undecided[cause], subject)
	}
	blocks := s.undecided[cause][0]
	if more := len(s.undecided[cause]) - 1; more > 0 {
		blocks = fmt.Sprintf("%s and of %d more", blocks, more)
	}
	gap.Reason = fmt.Sprintf("the instances of %s depend on %s, so one stands for all", blocks, cause)
}

// describeOrigins names resources only if nothing else is unknown, since they mostly just pass it on.
func describeOrigins(origins []model.Origin) string {
	const shown = 2
	if outside := slices.DeleteFunc(slices.Clone(origins), func(origin model.Origin) bool { return origin.Kind == model.FromResource }); len(outside) > 0 {
		origins = outside
	}
	var names []string
	for _, origin := range origins {
		if name := engine.BlockOf(origin.Address); !slices.Contains(names, name) {
			if len(names) == shown {
				return strings.Join(names, ", ") + " and more"
			}
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

func remedyFor(origins []model.Origin) string {
	has := func(kind model.OriginKind) bool {
		return slices.ContainsFunc(origins, func(origin model.Origin) bool { return origin.Kind == kind })
	}
	switch {
	case has(model.FromVariable):
		return "give the variable a value, with --var, --var-file or `values` in the configuration"
	case has(model.FromData):
		return "give the data source's result under `fixtures` in the configuration"
	case has(model.FromPlaceholder):
		return "correct the error, or close the gap, in what it depends on"
	}
	return "use --plan with a plan against the real state"
}

type unknownRepetition struct {
	scope   *scope
	option  repetition
	subject string
	by      *value.Value
}

// checkRepetitions reports each count or for_each that only resources of the same change decide.
// The real plan stops at those, as it must know the instances before it creates anything.
func (e *evaluator) checkRepetitions(imports map[string]string) {
	for _, r := range e.unknownRepetitions {
		origins := r.by.Identity().Origins
		knownEarly := func(origin model.Origin) bool { return !e.madeByThisChange(origin, imports) }
		if len(origins) == 0 || slices.ContainsFunc(origins, knownEarly) || !r.by.MadeOnlyBy(staysUnknown) {
			continue
		}
		err := &advisedError{
			message: fmt.Sprintf("%s depends on %s.%s, which is not known until this change creates it", r.option.name, engine.BlockOf(origins[0].Address), origins[0].Attribute),
			fix:     "decide the instances from values in the configuration, and use the created value only in their arguments",
		}
		r.scope.refuse(err, r.option.expression.Range(), sources{subject: r.subject, expression: r.option.expression})
	}
}

// staysUnknown reports whether the real tool knows no more of an operation's result than we do.
func staysUnknown(operation string) bool {
	return slices.Contains([]string{model.Concatenation, "for", "object", "==", "!", "?", "length", "compact", "distinct", "split", "lower", "upper"}, operation) ||
		slices.ContainsFunc([]*hclsyntax.Operation{hclsyntax.OpGreaterThan, hclsyntax.OpLogicalAnd}, func(op *hclsyntax.Operation) bool {
			return operation == op.Impl.Description()
		})
}

// madeByThisChange reports whether an origin is a string that a provider chooses for a resource which the base lacks.
func (e *evaluator) madeByThisChange(origin model.Origin, imports map[string]string) bool {
	i := e.byAddress[origin.Address]
	if i == nil || origin.Kind != model.FromResource || i.uncertain() || e.Pulumi != nil || e.Prior.Failed {
		return false
	}
	_, imported := imports[i.address]
	inBase := func(address string) bool {
		hides := func(gap model.Gap) bool {
			return slices.ContainsFunc(gap.Hides, func(prefix string) bool { return strings.HasPrefix(address, prefix) })
		}
		return e.prior[address] != nil || slices.ContainsFunc(e.Prior.Gaps, hides)
	}
	field, _ := i.schema.Field(origin.Attribute)
	chosen := origin.Attribute == "id" || field.Computed && !field.Optional && field.Type == cty.String
	return chosen && !imported && !inBase(i.address) && !slices.ContainsFunc(i.aliases, inBase)
}
