package eval

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// maxKept bounds the size of all the values of one evaluation together.
const maxKept = 4_000_000

// gap records a gap once for its code and subject, with all that its repeats hide.
func (e *evaluator) gap(gap model.Gap) *model.Gap {
	key := [2]string{gap.Code, gap.Subject}
	if i, seen := e.reported[key]; seen {
		e.graph.Gaps[i].Hides = append(e.graph.Gaps[i].Hides, gap.Hides...)
	} else {
		e.reported[key], e.graph.Gaps = len(e.graph.Gaps), append(e.graph.Gaps, gap)
	}
	return &e.graph.Gaps[e.reported[key]]
}

// failureOf returns the gap of an expression of a subject that failed, or nil.
func (e *evaluator) failureOf(subject string) *model.Gap {
	for _, code := range []string{model.GapExpression, model.GapLimit, model.GapOutsideRepository} {
		if i, seen := e.reported[[2]string{code, subject}]; seen {
			return &e.graph.Gaps[i]
		}
	}
	return nil
}

// fail ends the evaluation.
func (e *evaluator) fail(gap model.Gap) {
	gap.Hides, e.graph.Failed = []string{""}, true
	e.gap(gap)
}

// accept reports whether a module was read, and fails the evaluation if not.
func (e *evaluator) accept(module *config.Module) bool {
	for _, problem := range module.Problems {
		Refuse(e.graph, e.Loader, problem)
	}
	return len(module.Problems) == 0
}

// Refuse fails a graph for a file that could not be read or parsed.
func Refuse(graph *model.Graph, loader *config.Loader, problem *config.Problem) {
	at := loader.Locate(problem.At)
	gap := model.Gap{Code: model.GapUnreadableFile, Reason: problem.Message, Remedy: "fix the file, or exclude it", Location: at, Hides: []string{""}}
	if !problem.Limit {
		graph.Facts = append(graph.Facts, model.SyntaxError(at, problem.Message))
		graph.Hidden = append(graph.Hidden, secretOnLine(loader, at)...)
		gap.Code, gap.Reason, gap.Remedy = model.GapSyntaxError, "a file does not parse, so nothing was evaluated", "fix the syntax error"
	}
	if !graph.Failed {
		graph.Failed, graph.Gaps = true, append(graph.Gaps, gap)
	}
}

// secretOnLine finds the value on a line that does not parse, if a name before it suggests a secret.
func secretOnLine(loader *config.Loader, at model.Location) []model.Location {
	line := loader.Line(at.File, at.Line)
	for offset, r := range line {
		if r != '=' && r != ':' {
			continue
		}
		if names := strings.Fields(line[max(0, offset-100):offset]); len(names) > 0 && secret.Named(names[len(names)-1]) {
			return []model.Location{{
				File: at.File, Line: at.Line, Column: utf8.RuneCountInString(line[:offset]) + 2,
				EndLine: at.Line, EndColumn: utf8.RuneCountInString(line) + 1,
			}}
		}
	}
	return nil
}

// value evaluates an expression that belongs to a subject, such as local.tags. A failure is a fault
// or a gap, and its result unknown.
func (s *scope) value(env expr.Env, expression hclsyntax.Expression, subject string) *value.Value {
	v, err := env.Eval(expression)
	if err == nil {
		err = s.keep(v)
	}
	if err != nil {
		return s.failure(err, expression, subject)
	}
	return v
}

// valueAs is value for a place that needs a primitive, and takes no null.
func (s *scope) valueAs(env expr.Env, expression hclsyntax.Expression, ty cty.Type, subject string) *value.Value {
	v, err := s.value(env, expression, subject).Convert(ty)
	if err == nil && isNull(v) {
		err = fmt.Errorf("a %s is required, not null", ty.FriendlyName())
	}
	if err != nil {
		return s.failure(err, expression, subject)
	}
	return v
}

func (e *evaluator) keep(v *value.Value) error {
	if v.Size() > maxKept-e.kept {
		return expr.Limit("the values together are larger than the limit of %d elements", maxKept)
	}
	// An instance is kept once, however many refer to it.
	if !v.Opaque() {
		e.kept += v.Size()
	}
	return nil
}

// failure reports an expression's error, and returns the unknown that stands for its value.
func (s *scope) failure(err error, expression hclsyntax.Expression, subject string) *value.Value {
	return s.failureAt(err, expression.Range(), sources{subject: subject, expression: expression})
}

func (s *scope) failureAt(err error, at hcl.Range, from sources) *value.Value {
	placeholder := model.Origin{Kind: model.FromPlaceholder, Address: s.prefix + from.subject}
	if at.Filename != "" {
		placeholder.Version = value.Text(s.node.Module.Loader.Source(at)).Identity().Expression
	}
	if placed, is := errors.AsType[*expr.Error](err); is {
		at = placed.At
	}
	subject := s.node.prefix + from.subject
	// Of errors that are joined, the first is the cause.
	message, _, _ := strings.Cut(err.Error(), "\n")
	gap := model.Gap{
		Code: model.GapExpression, Subject: subject, Location: s.place(at),
		Reason: fmt.Sprintf("an expression in %s was not evaluated: %s", subject, message),
		Remedy: fmt.Sprintf("check it with `%s plan`, or give the variables that it needs with --var-file", s.command()),
	}
	limitation := expr.LimitationOf(err)
	if limitation != nil {
		gap.Code, gap.Remedy = limitation.Code, limitation.Remedy
	}
	switch {
	case s.budget.Exhausted() || limitation != nil && s.kept > maxKept-expr.MaxValueSize:
		gap.Subject = ""
		s.fail(gap)
	case limitation == errArchive:
	case limitation != nil:
		s.gap(gap)
	case !s.certain():
	case errors.Is(err, errUndeclared), errors.Is(err, errCycle), errors.Is(err, errIncomplete):
		s.unresolved = append(s.unresolved, gap)
	case !s.refuse(err, at, from):
		s.gap(gap)
	}
	return value.FromOrigin(placeholder)
}

// certain reports whether the real tool surely evaluates what is being evaluated.
func (s *scope) certain() bool { return s.doubt == 0 && !s.uncertain }

// place locates a range, or if it is in someone else's module, the user's call that leads there.
func (s *scope) place(at hcl.Range) model.Location { return s.locate(s.node.ownRange(at)) }
