package behavior

import (
	"context"
	"fmt"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
)

// checkReadiness finds out why resources are not ready although all are healthy.
func (a *Analyzer) checkReadiness(ctx context.Context, x *SimulatedXR) {
	explained := a.checkAwaitedConditions(ctx, x)
	if x.Last().Desired.Ready == fnv1.Ready_READY_TRUE {
		return
	}
	for _, r := range x.Last().Resources {
		if !r.Ready && !explained[r.Name] && !a.explainUnready(x, r) && x.Settled() {
			a.gap(x, false, model.Gap{
				Code: model.GapReadinessUnknown, Subject: a.subject(r.Name), Location: r.Origin.Source.Location,
				Reason: fmt.Sprintf("%s of Composition %s did not become ready on a simulated status, so its readiness was not checked", r.Name, a.composition.Name),
				Remedy: "try its real status with `iac-advisor render --observed-resources`",
			})
		}
	}
}

// explainUnready records why a resource never becomes ready, and reports whether that is certain.
func (a *Analyzer) explainUnready(x *SimulatedXR, r run.Composed) bool {
	kind := a.composition.Kind(r.Object)
	method := r.Readiness.Method
	at := r.Origin.Source.Location
	data := &model.Unready{Kind: kind.Name, Group: kind.Group, Templated: new(r.Origin.Guards != nil && a.reads.Language(at) == "")}
	annotated := method == function.ByAnnotation || a.reads.MayAnnotate(at)
	switch {
	case a.reads.Opaque, method == function.ByFunction, method == function.ByHealthCheck, annotated && (!x.Settled() || a.judgesSimulatedStatus()):
		return false
	case method == function.ByChecks:
		return a.explainCheck(x, r, data)
	case method == function.ByAnnotation:
		data.Reason = "annotation"
		at = r.Readiness.Location
	case kind.Lacks("Ready"):
		data.Reason = "no-condition"
	case method == "":
		data.Reason = "no-step"
		at = a.stepLocation(r.Origin.Step, at)
	default:
		return false
	}
	a.add(x, r.Name, at, data)
	return true
}

// judgesSimulatedStatus reports whether a template may decide on more than the usual conditions.
func (a *Analyzer) judgesSimulatedStatus() bool {
	return a.reads.Loose || len(a.reads.Observed)+len(a.reads.Details)+len(a.reads.Required) > 0 ||
		slices.ContainsFunc(a.reads.Conditions, func(read static.Read) bool { return !isUsual(read) })
}

func isUsual(condition static.Read) bool {
	return condition.Path[0] == "Ready" || condition.Path[0] == "Available"
}

func (a *Analyzer) explainCheck(x *SimulatedXR, r run.Composed, data *model.Unready) bool {
	kind := a.composition.Kind(r.Object)
	for _, check := range r.Readiness.Checks {
		field, _ := kind.Schema.At(model.ParsePath(check.Field.Path))
		switch {
		case check.Condition != "" && check.Want != "Unknown" && kind.Lacks(check.Condition):
			data.Reason = "absent-condition"
			data.Condition = check.Condition
			data.Conditions = kind.Conditions()
		case check.Condition == "" && check.Field.Path != "" && field == nil:
			data.Reason = "absent-field"
			data.Field = check.Field.Path
		case check.Type == "MatchInteger" && !a.composition.Legacy:
			// The function gets every number as a float, and takes only integers.
			data.Reason = "match-integer"
			data.Field = check.Field.Path
		default:
			continue
		}
		a.add(x, r.Name, check.Location, data)
		return true
	}
	return false
}

// checkAwaitedConditions gives a resource a condition that a template looks for and that its kind
// never has, and sees whether anything was waiting for it. It returns what was.
func (a *Analyzer) checkAwaitedConditions(ctx context.Context, x *SimulatedXR) map[string]bool {
	explained := map[string]bool{}
	for _, read := range a.reads.Conditions {
		condition, _ := read.Path[0].(string)
		for _, r := range x.Last().Resources {
			kind := a.composition.Kind(r.Object)
			if read.Check || !isUsual(read) || !read.Concerns(r.Name) || !kind.Lacks(condition) {
				continue
			}
			observed := x.State.Observed[r.Name]
			observed.Object = simulate.WithCondition(observed.Object, condition, "True")
			granted := x.RenderFrom(ctx, x.State.With(r.Name, observed))
			waiting := progress(x.Last(), granted)
			if len(waiting) == 0 || a.looksBeyondConditions(r.Name) {
				continue
			}
			for _, name := range waiting {
				explained[name] = true
			}
			a.noteOpened(granted)
			a.add(x, r.Name, read.Location, &model.Unready{
				Reason: "absent-condition", Kind: kind.Name, Group: kind.Group, Condition: condition,
				Conditions: kind.Conditions(), Waiting: waiting,
			})
		}
	}
	return explained
}

// looksBeyondConditions reports whether a template may have another way to see a resource's health.
func (a *Analyzer) looksBeyondConditions(resource string) bool {
	return slices.ContainsFunc(a.reads.Observed, func(read static.Read) bool {
		return read.Concerns(resource) && len(read.Choices) > 0 && read.Path[0] == "status"
	})
}

// progress lists the resources that a second pass has, or has ready, and the first has not.
func progress(before, after *run.Output) []string {
	var names []string
	for _, r := range after.Resources {
		if old, existed := before.Resource(r.Name); !existed || r.Ready && !old.Ready {
			names = append(names, r.Name)
		}
	}
	return names
}

func (a *Analyzer) stepLocation(name string, otherwise model.Location) model.Location {
	for _, step := range a.composition.Steps {
		if step.Name == name {
			return step.Location
		}
	}
	return otherwise
}
