package behavior

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
)

// checkWithheld finds out why required patches and function-sequencer still hold resources back.
func (a *Analyzer) checkWithheld(x *SimulatedXR) {
	waits := waiting{}
	places := map[string]model.Location{}
	unready := func(name string) bool {
		r, _ := x.Last().Resource(name)
		return !r.Ready
	}
	for _, withheld := range x.Last().Trace.Withheld {
		awaited, known := a.awaitedBy(withheld)
		waits[withheld.Name] = awaited
		places[withheld.Name] = withheld.Location
		switch {
		case withheld.Field != "" && known && len(awaited) == 0:
			a.add(x, withheld.Name, withheld.Location, &model.Deadlock{Reason: "never-written", Field: withheld.Field})
		case a.lacksName(withheld.Unmatched):
			a.add(x, withheld.Name, withheld.Location, a.unknownResource(withheld.Unmatched))
		case withheld.Field == "" && len(awaited) > 0 && !slices.ContainsFunc(awaited, unready):
			a.add(x, withheld.Name, withheld.Location, &model.Deadlock{Reason: "sequenced-early", Awaited: awaited[0]})
		case !known, slices.ContainsFunc(awaited, func(name string) bool { return has(x.Last(), name) }):
			delete(waits, withheld.Name)
			a.addWaiting(x, withheld)
		}
	}
	for _, cycle := range waits.cycles() {
		a.add(x, cycle[0], places[cycle[0]], &model.Deadlock{Reason: "cycle", Cycle: cycle, ReportsReady: new(x.Last().Ready)})
	}
}

// lacksName reports whether an entry of a sequence is a plain name that the Composition gives to no resource.
func (a *Analyzer) lacksName(entry string) bool {
	names, complete := a.resourceNames()
	return entry != "" && regexp.QuoteMeta(entry) == entry && complete && !slices.Contains(names, entry)
}

// awaitedBy returns the resources that could end a wait, and whether there can be no others.
func (a *Analyzer) awaitedBy(withheld function.Withheld) (names []string, complete bool) {
	if withheld.Field == "" {
		return withheld.After, len(withheld.After) > 0
	}
	field := model.ParsePath(withheld.Field)
	writes := func(patch function.Patch) bool {
		return patch.To == function.Composite && static.Overlap(model.ParsePath(patch.Writes.Path), field)
	}
	for _, template := range a.composition.Outline.Templates {
		if slices.ContainsFunc(template.Patches, writes) {
			names = append(names, template.Name)
		}
	}
	inStatus := len(field) > 1 && field[0] == "status" && field[1] != "conditions" && a.patchReads(withheld) == function.Composite
	return names, inStatus && !slices.ContainsFunc(a.composition.Steps, (*run.Step).RunsCode) &&
		!slices.ContainsFunc(a.composition.Outline.EnvironmentPatches, writes)
}

func (a *Analyzer) patchReads(withheld function.Withheld) function.Side {
	for _, template := range a.composition.Outline.Templates {
		for _, patch := range template.Patches {
			if patch.Location == withheld.Location {
				return patch.From
			}
		}
	}
	return ""
}

// addWaiting records a resource that waits for something which the simulation did not provide. A
// field of the spec is the XR's own choice.
func (a *Analyzer) addWaiting(x *SimulatedXR, withheld function.Withheld) {
	field := model.ParsePath(withheld.Field)
	if x.Synthetic != nil || a.patchReads(withheld) == function.Composite && !field.HasPrefix(model.Path{"status"}) {
		return
	}
	a.gap(x, true, model.Gap{
		Code: model.GapStillWaiting, Subject: a.subject(withheld.Name), Location: withheld.Location,
		Reason: fmt.Sprintf("%s of %s was still held back at the end of the simulation, so it was not checked", withheld.Name, x.Address),
		Remedy: "render it with `iac-advisor render --observed-resources`",
	})
}
