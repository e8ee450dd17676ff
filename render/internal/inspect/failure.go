package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/manifest"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
)

// checkSteps reports the steps that fail whatever the XR.
func (i *Inspection) checkSteps() {
	for _, step := range i.composition.Steps {
		if step.Failure != nil {
			failure := *step.Failure
			failure.Step = cmp.Or(failure.Step, step.Name)
			i.addStatic(nil, &failure)
		}
	}
}

// addStatic records a failure that is none of the XR's doing, and reports whether it is one.
func (i *Inspection) addStatic(t *Trial, failure *function.Failure) bool {
	switch failure.Kind {
	case function.Unavailable:
		i.gap(t, true, model.Gap{
			Code: model.GapFunctionUnavailable, Subject: i.subject(failure.Subject), Location: failure.Location,
			Reason: fmt.Sprintf("Composition %s was not rendered, for want of the function %s: %s", i.composition.Name, failure.Subject, failure.Message),
			Remedy: fmt.Sprintf("run the function and pass --function %s=ADDRESS, or pass --function %[1]s=EXECUTABLE", failure.Subject),
		})
	case function.InvalidInput, function.NameMissing:
		i.addFailure(t, failure, true)
	default:
		return false
	}
	return true
}

func (i *Inspection) addFailure(t *Trial, failure *function.Failure, always bool) {
	data := &model.RenderFailure{
		Reason: string(failure.Kind), Message: failure.Message, Step: failure.Step, Subject: failure.Subject, Pass: 1, Always: always,
	}
	if t != nil {
		data.Pass = len(t.Passes) + 1
		i.stopped(t, failure, "its Composition fails")
	}
	i.add(t, failure.Resource, failure.Location, data)
}

// stopped records that a real XR's resources are not all known.
func (i *Inspection) stopped(t *Trial, failure *function.Failure, why string) {
	if t.Specimen != nil {
		return
	}
	i.gap(t, true, model.Gap{
		Code: model.GapNotRendered, Location: failure.Location,
		Reason: fmt.Sprintf("the resources of %s are not all known, since %s", t.Address, why),
		Remedy: "correct what the finding at this place describes",
	})
}

// checkOutcome reports how a simulation ended, unless it was at a fixed point.
func (i *Inspection) checkOutcome(t *Trial) {
	last := cmp.Or(t.Failed, t.Last())
	switch {
	case t.Failed != nil && t.Failed.Failure.Kind != function.InvalidInput && t.Failed.Failure.Kind != function.Unavailable && len(last.Missing) > 0:
		i.addMissing(t, last.Missing)
	case t.Failed != nil:
		i.checkFailure(t, t.Failed.Failure)
	case t.Limit != "":
		i.addLimit(t, t.Location, t.Limit)
	default:
		i.addMissing(t, last.Missing)
	}
}

func (i *Inspection) checkFailure(t *Trial, failure *function.Failure) {
	switch {
	case failure.Kind == function.InvalidInput && !i.certain(t, failure):
		i.addUncertain(t, failure)
	case i.addStatic(t, failure):
	case failure.Kind == function.Limit:
		i.addLimit(t, failure.Location, failure.Message)
	case failure.Kind == function.Absent:
		i.addAbsent(t, failure.Location, failure.Subject)
	case failure.Kind == function.MapKeyMissing && i.addMapFailure(t, failure) && t.Specimen != nil:
	case !i.certain(t, failure):
		i.addUncertain(t, failure)
	case i.addBlankName(t, failure):
	case t.Specimen == nil:
		i.addFailure(t, failure, false)
	case failure.Kind == function.Failed && !t.Specimen.Arbitrary(failure.Message):
		i.addFailure(t, failure, false)
	}
}

// certain reports whether a real control plane would fail in the same way.
func (i *Inspection) certain(t *Trial, failure *function.Failure) bool {
	observed, at := len(t.Passes) > 0, failure.Location
	switch {
	case failure.Kind == function.InvalidInput && !observed:
		return true
	case t.Doubtful, t.Tracers().Hide(failure.Message) != failure.Message, observed && failure.Kind == function.Refused:
		return false
	case i.selectsAmongClusters(failure.Step):
		return false
	case i.composition.Type == nil && i.omitted(t, at, 0) != nil:
		// The XRD that is not at hand may give the field a default.
		return false
	}
	// YAML that does not parse is noticed some way after the value that broke it.
	reach := 0
	if strings.Contains(failure.Message, "cannot decode") {
		reach = 3
	}
	for at.Line = failure.Location.Line - reach; at.Line <= failure.Location.Line+reach; at.Line++ {
		if !i.reads.Exact(at, observed) {
			return false
		}
	}
	return true
}

// selectsAmongClusters reports whether a step selects among objects that need not all be in one
// cluster, as EnvironmentConfigs in several folders.
func (i *Inspection) selectsAmongClusters(name string) bool {
	for _, step := range i.composition.Steps {
		if step.Name != name {
			continue
		}
		if step.Builtin == pipeline.EnvironmentConfigs {
			configs := i.cluster.Visible(".", manifest.EnvironmentConfig)
			return slices.ContainsFunc(configs, func(o *manifest.Object) bool { return path.Dir(o.File()) != path.Dir(configs[0].File()) })
		}
		return step.Builtin == pipeline.ExtraResources
	}
	return false
}

func (i *Inspection) addUncertain(t *Trial, failure *function.Failure) {
	if t.Specimen != nil {
		return
	}
	i.gap(t, true, model.Gap{
		Code: model.GapSimulationStopped, Location: failure.Location,
		Reason: fmt.Sprintf("pass %d of %s failed on values that only a control plane knows: %s", len(t.Passes)+1, t.Address, failure.Message),
		Remedy: "try real values with `iac-advisor render`, --observed-resources and --required-resources",
	})
}

func (i *Inspection) addLimit(t *Trial, at model.Location, reason string) {
	i.gap(t, true, model.Gap{
		Code: model.GapLimit, Location: at, Reason: fmt.Sprintf("the simulation of %s stopped: %s", t.label(), reason),
		Remedy: "look for a loop, or for a resource that is composed only while it does not exist",
	})
}

func (i *Inspection) addMissing(t *Trial, missing []pipeline.Requirement) {
	for _, requirement := range missing {
		selector := requirement.Selector
		what := selector.GetKind() + " " + selector.GetMatchName()
		if selector.GetMatchName() == "" {
			labels := selector.GetMatchLabels().GetLabels()
			what = fmt.Sprintf("%s with the labels %s", selector.GetKind(), strings.Join(slices.Sorted(maps.Keys(labels)), ", "))
		}
		i.addAbsent(t, requirement.Location, what)
	}
}

func (i *Inspection) addAbsent(t *Trial, at model.Location, what string) {
	if t.Specimen != nil {
		return
	}
	i.gap(t, true, model.Gap{
		Code: model.GapRequiredResourceMissing, Subject: i.subject(what), Location: at,
		Reason: fmt.Sprintf("Composition %s requires what the repository lacks, so what depends on it was not checked: %s", i.composition.Name, what),
		Remedy: "add a manifest of it to the repository, or pipe one to `iac-advisor check -`",
	})
}
