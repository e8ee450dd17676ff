package inspect

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/render/internal/reads"
)

// checkWithheld finds out why required patches and function-sequencer still hold resources back.
func (i *Inspection) checkWithheld(t *Trial) {
	waits, places := waiting{}, map[string]model.Location{}
	for _, withheld := range t.Last().Trace.Withheld {
		awaited, known := i.awaitedBy(withheld)
		waits[withheld.Name], places[withheld.Name] = awaited, withheld.Location
		ready := func(name string) bool { r, _ := find(t.Last(), name); return r.Ready }
		switch {
		case withheld.Field != "" && known && len(awaited) == 0:
			i.add(t, withheld.Name, withheld.Location, &model.Deadlock{Reason: "never-written", Field: withheld.Field})
		case withheld.Field == "" && len(awaited) > 0 && !slices.ContainsFunc(awaited, func(name string) bool { return !ready(name) }):
			i.add(t, withheld.Name, withheld.Location, &model.Deadlock{Reason: "sequenced-early", Awaited: awaited[0]})
		case !known, slices.ContainsFunc(awaited, func(name string) bool { return has(t.Last(), name) }):
			delete(waits, withheld.Name)
			i.addWaiting(t, withheld)
		}
	}
	for _, cycle := range waits.cycles() {
		i.add(t, cycle[0], places[cycle[0]], &model.Deadlock{Reason: "cycle", Cycle: cycle, ReportsReady: new(t.Last().Ready)})
	}
}

// awaitedBy returns the resources that could end a wait, and whether there can be no others.
func (i *Inspection) awaitedBy(withheld function.Withheld) (names []string, complete bool) {
	if withheld.Field == "" {
		return withheld.After, len(withheld.After) > 0
	}
	field := model.ParsePath(withheld.Field)
	complete = len(field) > 1 && field[0] == "status" && field[1] != "conditions" && i.patchReads(withheld) == function.Composite
	for _, step := range i.composition.Steps {
		complete = complete && step.Builtin != "" && step.Builtin != pipeline.GoTemplating
		writes := func(patch function.Patch) bool {
			return patch.To == function.Composite && reads.Overlap(model.ParsePath(patch.Writes.Path), field)
		}
		complete = complete && !slices.ContainsFunc(step.Outline.EnvironmentPatches, writes)
		for _, template := range step.Outline.Templates {
			if slices.ContainsFunc(template.Patches, writes) {
				names = append(names, template.Name)
			}
		}
	}
	return names, complete
}

func (i *Inspection) patchReads(withheld function.Withheld) function.Side {
	for _, step := range i.composition.Steps {
		for _, template := range step.Outline.Templates {
			for _, patch := range template.Patches {
				if patch.Location == withheld.Location {
					return patch.From
				}
			}
		}
	}
	return ""
}

// addWaiting records a resource that waits for something which the simulation did not provide. A
// field of the spec is the XR's own choice.
func (i *Inspection) addWaiting(t *Trial, withheld function.Withheld) {
	field := model.ParsePath(withheld.Field)
	if t.Specimen != nil || i.patchReads(withheld) == function.Composite && !field.HasPrefix(model.Path{"status"}) {
		return
	}
	i.gap(t, true, model.Gap{
		Code: model.GapStillWaiting, Subject: i.subject(withheld.Name), Location: withheld.Location,
		Reason: fmt.Sprintf("%s of %s was still held back at the end of the simulation, so it was not checked", withheld.Name, t.Address),
		Remedy: "render it with `iac-advisor render --observed-resources`",
	})
}
