package inspect

import (
	"context"
	"fmt"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/render/internal/reads"
	"github.com/iac-advisor/iac-advisor/render/internal/reconcile"
)

// checkReadiness finds out why resources are not ready although all are healthy.
func (i *Inspection) checkReadiness(ctx context.Context, t *Trial) {
	explained := i.checkAwaitedConditions(ctx, t)
	if t.Last().Desired.Ready == fnv1.Ready_READY_TRUE {
		return
	}
	for _, r := range t.Last().Resources {
		if !r.Ready && !explained[r.Name] && !i.explainUnready(t, r) && t.Settled() {
			i.gap(t, false, model.Gap{
				Code: model.GapReadinessUnknown, Subject: i.subject(r.Name), Location: r.Origin.Source.Location,
				Reason: fmt.Sprintf("%s of Composition %s did not become ready on a made-up status, so its readiness was not checked", r.Name, i.composition.Name),
				Remedy: "try its real status with `iac-advisor render --observed-resources`",
			})
		}
	}
}

// explainUnready records why a resource never becomes ready, and reports whether that is certain.
func (i *Inspection) explainUnready(t *Trial, r pipeline.Composed) bool {
	kind, method := i.composition.Kind(r.Object), r.Readiness.Method
	data := &model.Unready{Kind: kind.Name, Group: kind.Group, Templated: new(r.Origin.Guards != nil)}
	at := r.Origin.Source.Location
	annotated := method == function.ByAnnotation || i.reads.MayAnnotate(at)
	switch {
	case i.reads.Opaque, method == function.ByFunction, method == function.ByHealthCheck, annotated && (!t.Settled() || i.judgesMadeUpStatus()):
		return false
	case method == function.ByChecks:
		return i.explainCheck(t, r, data)
	case method == function.ByAnnotation:
		data.Reason = "annotation"
		at = r.Readiness.Location
	case kind.Lacks("Ready"):
		data.Reason = "no-condition"
	case method == "":
		data.Reason = "no-step"
		at = i.stepLocation(r.Origin.Step, at)
	default:
		return false
	}
	i.add(t, r.Name, at, data)
	return true
}

// judgesMadeUpStatus reports whether a template may decide on more than the usual conditions.
func (i *Inspection) judgesMadeUpStatus() bool {
	return i.reads.Loose || len(i.reads.Observed)+len(i.reads.Details)+len(i.reads.Required) > 0 ||
		slices.ContainsFunc(i.reads.Conditions, func(read reads.Read) bool { return !isUsual(read) })
}

func isUsual(condition reads.Read) bool {
	return condition.Path[0] == "Ready" || condition.Path[0] == "Available"
}

func (i *Inspection) explainCheck(t *Trial, r pipeline.Composed, data *model.Unready) bool {
	kind := i.composition.Kind(r.Object)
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
		case check.Type == "MatchInteger" && !i.composition.Legacy:
			// The function gets every number as a float, and takes only integers.
			data.Reason = "match-integer"
			data.Field = check.Field.Path
		default:
			continue
		}
		i.add(t, r.Name, check.Location, data)
		return true
	}
	return false
}

// checkAwaitedConditions gives a resource a condition that a template looks for and that its kind
// never has, and sees whether anything was waiting for it. It returns what was.
func (i *Inspection) checkAwaitedConditions(ctx context.Context, t *Trial) map[string]bool {
	explained := map[string]bool{}
	for _, read := range i.reads.Conditions {
		condition, _ := read.Path[0].(string)
		for _, r := range t.Last().Resources {
			kind := i.composition.Kind(r.Object)
			if read.Check || !isUsual(read) || !read.Concerns(r.Name) || !kind.Lacks(condition) {
				continue
			}
			state := t.State
			observed := state.Observed[r.Name]
			observed.Object = reconcile.WithCondition(observed.Object, condition, "True")
			state.Observed = with(state.Observed, r.Name, observed)
			granted := t.RenderFrom(ctx, state)
			waiting := progress(t.Last(), granted)
			if len(waiting) == 0 || i.looksBeyondConditions(r.Name) {
				continue
			}
			for _, name := range waiting {
				explained[name] = true
			}
			i.noteOpened(granted)
			i.add(t, r.Name, read.Location, &model.Unready{
				Reason: "absent-condition", Kind: kind.Name, Group: kind.Group, Condition: condition,
				Conditions: kind.Conditions(), Waiting: waiting,
			})
		}
	}
	return explained
}

// looksBeyondConditions reports whether a template may have another way to see a resource's health.
func (i *Inspection) looksBeyondConditions(resource string) bool {
	return slices.ContainsFunc(i.reads.Observed, func(read reads.Read) bool {
		return read.Concerns(resource) && len(read.Choices) > 0 && read.Path[0] == "status"
	})
}

// progress lists the resources that a second pass has, or has ready, and the first has not.
func progress(before, after *pipeline.Output) []string {
	var names []string
	for _, r := range after.Resources {
		if old, existed := find(before, r.Name); !existed || r.Ready && !old.Ready {
			names = append(names, r.Name)
		}
	}
	return names
}

func with(observed map[string]function.Resource, name string, resource function.Resource) map[string]function.Resource {
	changed := make(map[string]function.Resource, len(observed)+1)
	maps.Copy(changed, observed)
	changed[name] = resource
	return changed
}

func (i *Inspection) stepLocation(name string, otherwise model.Location) model.Location {
	for _, step := range i.composition.Steps {
		if step.Name == name {
			return step.Location
		}
	}
	return otherwise
}
