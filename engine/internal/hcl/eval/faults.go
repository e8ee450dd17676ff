package eval

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/funcs"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// A fault is something that the real tool refuses.
type fault struct {
	// subject is an address in the module, such as aws_vpc.main or local.tags.
	subject string
	// origin is where the module has the mistake, and edit, if it is set, where the value at fault was written.
	origin, edit hcl.Range
	// name tells apart the faults with one origin.
	name string
	data model.FactData
	// inputs are the variables that the fault's values come from.
	inputs []nodeReference
	// given says that the fault showed on a plan's values, so that a mistake of the module may explain it.
	given bool
}

type placedFault struct {
	fault
	node *node
}

type faultKey struct {
	node         *node
	origin, edit hcl.Range
	name         string
}

// report records a fault of a node once, however many instances show it.
func (e *evaluator) report(n *node, f fault) {
	key := faultKey{n, f.origin, f.edit, f.name}
	if !e.faulted[key] {
		e.faulted[key] = true
		e.faults = append(e.faults, placedFault{f, n})
	}
}

// explained reports whether a node has a mistake at a place whatever its values, which is reported already.
func (n *node) explained(origin hcl.Range, name string) bool {
	return slices.ContainsFunc(n.mistakes, func(f fault) bool {
		if name == "" {
			return f.origin.Overlaps(origin) && f.name == ""
		}
		return f.origin == origin && f.name == name
	})
}

// reportGiven reports a fault that shows on the values that a plan has, unless those values are only
// our assumption. It returns false for such a fault, which may be none.
func (s *scope) reportGiven(f fault, from sources) bool {
	isReported := func() bool {
		return s.node.explained(f.origin, f.name) || s.faulted[faultKey{s.node, f.origin, f.edit, f.name}]
	}
	switch {
	case s.oldLanguage:
		return false
	case s.validating:
	case isReported():
		return true
	default:
		found := s.basisOf(from)
		if found.assumed || found.assumedOutput && !from.output || found.loose && from.typed || found.resource && from.file {
			s.awaitValidations()
			return isReported()
		}
		f.inputs = found.variables
		f.given = true
	}
	s.report(s.node, f)
	return true
}

// Describe turns an expression's error into what a rule is told.
func Describe(err error) model.FactData {
	if refused, is := errors.AsType[*schemaError](err); is {
		return invalidInput(refused.Fault)
	}
	if missing, is := errors.AsType[*missingLinkedOutput](err); is {
		return missing.MissingOutput
	}
	// Of errors that are joined, the first is the cause.
	message, _, _ := strings.Cut(err.Error(), "\n")
	data := &model.InvalidConfig{Message: message}
	if _, is := errors.AsType[*funcs.Withheld](err); is {
		return data
	}
	if missing, is := errors.AsType[*value.MissingKey](err); is {
		data.Name, data.Nearest, data.Misspelt = missing.Key, missing.Nearest(), missing.Misspelt()
	}
	if undefined, is := errors.AsType[*funcs.Undefined](err); is {
		data.Name, data.Nearest, data.Misspelt = undefined.Name, undefined.Nearest(), undefined.Misspelt()
	}
	if unbound, is := errors.AsType[*expr.Unbound](err); is {
		data.Suggest(unbound.Name, unbound.Bound)
	}
	if missing, is := errors.AsType[*missingFile](err); is {
		data.Name, data.Nearest = missing.name, missing.nearest()
	}
	if missing, is := errors.AsType[*missingOutput](err); is {
		data.Suggest(missing.name, missing.module.Outputs.Names)
	}
	if advice, is := errors.AsType[*advisedError](err); is {
		data.Fix = advice.fix
	}
	return data
}

// An advisedError knows its fix.
type advisedError struct{ message, fix string }

func (a *advisedError) Error() string { return a.message }

// refuse reports an expression's error as the user's fault. It returns false if it may not be.
func (s *scope) refuse(err error, origin hcl.Range, from sources) bool {
	key, inProvider := strings.CutPrefix(from.subject, "provider.")
	missing, isMissing := errors.AsType[*missingFile](err)
	if isMissing && (missing.mayBeSupplied() || inProvider) || inProvider && !s.usesProvider(key) {
		return false
	}
	_, from.output = errors.AsType[*missingLinkedOutput](err)
	from.typed, from.file = !from.output, isMissing
	if isMissing && from.expression != nil {
		from.expression = pathArgument(from.expression, origin)
	}
	return s.reportGiven(fault{subject: from.subject, origin: origin, data: Describe(err)}, from)
}

// exportFaults leaves out what only follows from a variable whose value is refused.
func (e *evaluator) exportFaults() {
	for _, f := range e.faults {
		if slices.ContainsFunc(f.inputs, func(input nodeReference) bool { return e.refusedVariables[input] }) {
			continue
		}
		at := f.edit
		if !config.Own(at) {
			at = f.node.ownRange(f.origin)
		}
		// The faults of a module are shared between projects.
		fact := &model.Fact{Address: strings.TrimSuffix(f.node.prefix+f.subject, "."), Data: model.CopyFact(f.data)}
		fact.Location = cmp.Or(e.locate(at), model.Location{File: e.Project.Path})
		fact.Redact(e.withoutSecrets)
		e.graph.Facts = append(e.graph.Facts, fact)
	}
}

func (e *evaluator) withoutSecrets(text string) string {
	for _, known := range e.secrets.texts {
		text = strings.ReplaceAll(text, known, withheld)
	}
	return secret.MaskLine(text)
}

// withheld stands in a message for a value that may be a secret, or is not known.
const withheld = "(value)"
