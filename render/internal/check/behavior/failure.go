package behavior

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// checkSteps reports the steps that fail whatever the XR.
func (a *Analyzer) checkSteps() {
	for _, step := range a.composition.Steps {
		if step.Failure != nil {
			a.addStatic(nil, step.Failure)
		}
	}
}

// addStatic records a failure that is none of the XR's doing, and reports whether it is one.
func (a *Analyzer) addStatic(x *SimulatedXR, failure *function.Failure) bool {
	switch failure.Kind {
	case function.Unavailable:
		a.Unavailable = cmp.Or(a.Unavailable, failure.Step)
		a.gap(x, true, model.Gap{
			Code: model.GapFunctionUnavailable, Subject: a.subject(failure.Subject), Location: failure.Location,
			Reason: fmt.Sprintf("Composition %s was not rendered, for want of the function %s: %s", a.composition.Name, failure.Subject, failure.Message),
			Remedy: cmp.Or(failure.Remedy, fmt.Sprintf("run the function and pass --function %s=ADDRESS, or pass --function %[1]s=EXECUTABLE", failure.Subject)),
		})
	case function.InvalidInput, function.NameMissing:
		a.addFailure(x, failure, true)
	default:
		return false
	}
	return true
}

func (a *Analyzer) addFailure(x *SimulatedXR, failure *function.Failure, always bool) {
	data := &model.RenderFailure{
		Reason: string(failure.Kind), Message: failure.Message, Step: failure.Step, Subject: failure.Subject, Pass: 1, Always: always,
	}
	if x != nil {
		data.Pass = len(x.Passes) + 1
		a.stopped(x, failure, "its Composition fails")
	}
	if x != nil && x.Synthetic != nil && !always {
		if omitted := a.omittedField(x, failure.Location); omitted != nil {
			schema, _ := a.composition.Type.Schema().At(omitted)
			data.Omitted, data.HasDefaults = omitted.String(), hasDefaults(schema)
		}
	}
	a.add(x, failure.Resource, failure.Location, data)
}

// omittedField returns the one field of its spec for want of which a line's reads of an XR find nothing, or nil.
func (a *Analyzer) omittedField(x *SimulatedXR, at model.Location) model.Path {
	var omitted model.Path
	for _, read := range static.On(a.reads.Composite, at.File, at.Line, at.Line) {
		if !read.Path.HasPrefix(model.Path{"spec"}) || !lacks(x.Start, read.Path) {
			continue
		}
		field := read.Path
		for len(field) > 2 && lacks(x.Start, field[:len(field)-1]) {
			field = field[:len(field)-1]
		}
		if schema, _ := a.composition.Type.Schema().At(field); schema == nil || omitted != nil && !slices.Equal(omitted, field) {
			return nil
		}
		omitted = field
	}
	return omitted
}

// hasDefaults reports whether an empty object would get some fields.
func hasDefaults(schema *schemas.Schema) bool {
	return slices.ContainsFunc(schema.Fields(), func(name string) bool { return schema.Properties[name].Default != nil })
}

// stopped records that a real XR's resources are not all known.
func (a *Analyzer) stopped(x *SimulatedXR, failure *function.Failure, why string) {
	if x.Synthetic != nil {
		return
	}
	a.gap(x, true, model.Gap{
		Code: model.GapNotRendered, Location: failure.Location,
		Reason: fmt.Sprintf("the resources of %s are not all known, since %s", x.Address, why),
		Remedy: "correct what the finding at this place describes",
	})
}

// checkOutcome reports how a simulation ended, unless it was at a fixed point.
func (a *Analyzer) checkOutcome(x *SimulatedXR) {
	last := cmp.Or(x.Failed, x.Last())
	switch {
	case x.Failed != nil && a.failsForWantOf(last.Missing, x.Failed.Failure):
		a.addMissing(x, last.Missing)
	case x.Failed != nil:
		a.checkFailure(x, x.Failed.Failure)
	case x.Limit == simulate.Skipped:
		a.addSkipped(x)
	case x.Limit == simulate.AllSkipped:
		a.addAllSkipped(x)
	case x.Limit != "":
		a.addLimit(x, x.Location, x.Limit)
	default:
		a.addMissing(x, last.Missing)
	}
}

// failsForWantOf reports whether a failure may be due to required objects that the repository lacks.
func (a *Analyzer) failsForWantOf(missing []run.Requirement, failure *function.Failure) bool {
	switch {
	case failure.Kind == function.InvalidInput, failure.Kind == function.Unavailable:
		return false
	case failure.Kind == function.NameMissing && a.reads.Language(failure.Location) == "":
		return leavesBlanks(missing)
	}
	return len(missing) > 0
}

// leavesBlanks is false if only EnvironmentConfigs are missing, since what is read of those has stand-ins.
func leavesBlanks(missing []run.Requirement) bool {
	return slices.ContainsFunc(missing, func(r run.Requirement) bool { return r.Selector.GetKind() != "EnvironmentConfig" })
}

func (a *Analyzer) checkFailure(x *SimulatedXR, failure *function.Failure) {
	// A program may take a name from the XR or from what it observes, so a missing one need not be so for every XR.
	computedName := failure.Kind == function.NameMissing && a.reads.Language(failure.Location) != ""
	switch {
	case (failure.Kind == function.InvalidInput || computedName) && !a.certain(x, failure):
		a.addUncertain(x, failure)
	case computedName && x.Synthetic != nil:
		a.addFailure(x, &function.Failure{Kind: function.Failed, Step: failure.Step, Message: failure.Message, Location: failure.Location}, false)
	case a.addStatic(x, failure):
	case failure.Kind == function.Limit:
		a.addExceeded(x, failure, true)
	case failure.Kind == function.Absent:
		a.addAbsent(x, failure.Location, failure.Subject)
	case failure.Kind == function.MapKeyMissing && a.addMapFailure(x, failure) && x.Synthetic != nil:
	case !a.certain(x, failure):
		a.addUncertain(x, failure)
	case a.addNoValueName(x, failure):
	case x.Synthetic == nil:
		a.addFailure(x, failure, false)
	case failure.Kind == function.Failed && !x.Synthetic.Arbitrary(failure.Message) && !a.readsOpenObject(x, failure.Location):
		a.addFailure(x, failure, false)
	}
}

// readsOpenObject reports whether a line reads into an object that may hold any fields, and that a synthetic XR leaves empty.
func (a *Analyzer) readsOpenObject(x *SimulatedXR, at model.Location) bool {
	return slices.ContainsFunc(static.On(a.reads.Composite, at.File, at.Line, at.Line), func(read static.Read) bool {
		for end := 2; end < len(read.Path); end++ {
			schema, _ := a.composition.Type.Schema().At(read.Path[:end])
			if schema != nil && schema.Open && len(schema.Properties) == 0 {
				return read.Path[0] == "spec" && isEmptyAt(x.Object, read.Path[:end])
			}
		}
		return false
	})
}

// isEmptyAt reports whether a value has an empty object at a path, in which static.Any stands for each item.
func isEmptyAt(value any, at model.Path) bool {
	object, isObject := value.(function.Object)
	list, _ := value.([]any)
	switch {
	case len(at) == 0:
		return isObject && len(object) == 0
	case !isObject:
	case at[0] == static.Any:
		list = slices.Collect(maps.Values(object))
	default:
		key, _ := at[0].(string)
		list = []any{object[key]}
	}
	return slices.ContainsFunc(list, func(item any) bool { return isEmptyAt(item, at[1:]) })
}

// certain reports whether a real control plane would fail in the same way.
func (a *Analyzer) certain(x *SimulatedXR, failure *function.Failure) bool {
	observed := len(x.Passes) > 0
	at := failure.Location
	switch {
	case failure.Kind == function.InvalidInput && !observed:
		return true
	case x.Doubtful, x.Tracers().Hide(failure.Message) != failure.Message, observed && failure.Kind == function.Refused:
		return false
	case a.selectsAmongClusters(failure.Step):
		return false
	case a.composition.Type == nil && a.omitted(x, at, 0) != nil:
		// The XRD that the repository lacks may give the field a default.
		return false
	}
	// YAML that does not parse is noticed some way after the value that broke it.
	reach := 0
	if strings.Contains(failure.Message, "cannot decode") {
		reach = 3
	}
	for at.Line = failure.Location.Line - reach; at.Line <= failure.Location.Line+reach; at.Line++ {
		if !a.reads.Exact(at, observed) {
			return false
		}
	}
	return true
}

// selectsAmongClusters reports whether a step selects among objects that need not all be in one
// cluster, as EnvironmentConfigs in several folders.
func (a *Analyzer) selectsAmongClusters(name string) bool {
	for _, step := range a.composition.Steps {
		if step.Name != name {
			continue
		}
		if step.Builtin == run.EnvironmentConfigs {
			configs := a.cluster.Visible(".", load.EnvironmentConfig)
			return slices.ContainsFunc(configs, func(o *load.Object) bool { return path.Dir(o.File()) != path.Dir(configs[0].File()) })
		}
		return step.Builtin == run.ExtraResources
	}
	return false
}

func (a *Analyzer) addUncertain(x *SimulatedXR, failure *function.Failure) {
	if x.Synthetic != nil {
		return
	}
	a.gap(x, true, model.Gap{
		Code: model.GapSimulationStopped, Location: failure.Location,
		Reason: fmt.Sprintf("pass %d of %s failed on values that only a control plane knows: %s", len(x.Passes)+1, x.Address, failure.Message),
		Remedy: "try real values with `iac-advisor render`, --observed-resources and --required-resources",
	})
}

func (a *Analyzer) addLimit(x *SimulatedXR, at model.Location, reason string) {
	a.addExceeded(x, &function.Failure{Location: at, Message: reason}, true)
}

func (a *Analyzer) addExceeded(x *SimulatedXR, failure *function.Failure, hides bool) {
	a.gap(x, hides, model.Gap{
		Code: model.GapLimit, Location: failure.Location, Reason: fmt.Sprintf("the simulation of %s stopped: %s", x.label(), failure.Message),
		Remedy: cmp.Or(failure.Remedy, "look for a loop, or for a resource that is composed only while it does not exist"),
	})
}

func (a *Analyzer) addSkipped(x *SimulatedXR) {
	a.gap(x, true, model.Gap{
		Code: model.GapLimit, Subject: a.subject("further XRs"), Location: x.Location,
		Reason: fmt.Sprintf("%s and the further XRs of %s were not simulated: those that ran into a limit had already taken %s together",
			x.label(), a.composition.Object.Address(), simulate.MaxOverrun),
		Remedy: "mend what makes the Composition's other XRs run into a limit",
	})
}

func (a *Analyzer) addAllSkipped(x *SimulatedXR) {
	a.gap(x, true, model.Gap{
		Code: model.GapLimit, Subject: a.subject("further XRs"), Location: a.composition.Object.Locate(model.Path{"metadata", "name"}),
		Reason: fmt.Sprintf("%s and the further XRs of %s were not simulated: the XRs of this run that ran into a limit had already taken %s together",
			x.label(), a.composition.Object.Address(), simulate.MaxRunOverrun),
		Remedy: "mend the Compositions whose simulations stopped at a limit, or exclude them",
	})
}

func (a *Analyzer) addMissing(x *SimulatedXR, missing []run.Requirement) {
	for _, requirement := range missing {
		a.addAbsent(x, requirement.Location, describe(requirement))
	}
}

func describe(requirement run.Requirement) string {
	selector := requirement.Selector
	if selector.GetMatchName() != "" {
		return selector.GetKind() + " " + selector.GetMatchName()
	}
	labels := selector.GetMatchLabels().GetLabels()
	return fmt.Sprintf("%s with the labels %s", selector.GetKind(), strings.Join(slices.Sorted(maps.Keys(labels)), ", "))
}

func (a *Analyzer) addAbsent(x *SimulatedXR, at model.Location, what string) {
	if x.Synthetic == nil {
		a.gap(x, true, a.absentGap(at, what))
	}
}

func (a *Analyzer) absentGap(at model.Location, what string) model.Gap {
	return model.Gap{
		Code: model.GapRequiredResourceMissing, Subject: a.subject(what), Location: at,
		Reason: fmt.Sprintf("Composition %s requires what the repository lacks, so what depends on it was not checked: %s", a.composition.Name, what),
		Remedy: "add a manifest of it to the repository, or pipe one to `iac-advisor check -`",
	}
}
