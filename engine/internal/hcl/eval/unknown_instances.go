package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// unknownInstances records the gap, or if another explains it already, what that one hides.
func (s *scope) unknownInstances(block *config.Block, option repetition, address string, by *value.Value) {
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
	gap := s.gap(model.Gap{
		Code: model.GapUnknownInstances, Subject: cause, Location: s.place(option.expression.Range()), Hides: hides, Remedy: remedyFor(origins),
	})
	// One unknown often decides the instances of dozens of blocks, and has one remedy.
	if !s.node.undecided[address] || s.undecided[cause] == nil {
		s.node.undecided[address], s.undecided[cause] = true, append(s.undecided[cause], subject)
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
		return "close the gap of what it depends on"
	}
	return "use --plan with a plan against the real state"
}
