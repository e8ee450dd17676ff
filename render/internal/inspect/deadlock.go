package inspect

import (
	"context"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
	"github.com/iac-advisor/iac-advisor/render/internal/reads"
)

// waiting holds, for each resource that is never composed, the others that it waits for.
type waiting map[string][]string

// reaches reports whether one resource waits for another, directly or not.
func (w waiting) reaches(from, to string) bool {
	seen := map[string]bool{}
	for queue := slices.Clone(w[from]); len(queue) > 0; queue = queue[1:] {
		if queue[0] == to {
			return true
		}
		if !seen[queue[0]] {
			seen[queue[0]], queue = true, append(queue, w[queue[0]]...)
		}
	}
	return false
}

// cycles returns each group of resources that wait for each other, in order.
func (w waiting) cycles() [][]string {
	var cycles [][]string
	names, grouped := slices.Sorted(maps.Keys(w)), map[string]bool{}
	for _, name := range names {
		if grouped[name] || !w.reaches(name, name) {
			continue
		}
		cycle := slices.DeleteFunc(slices.Clone(names), func(other string) bool { return !w.reaches(name, other) || !w.reaches(other, name) })
		for _, member := range cycle {
			grouped[member] = true
		}
		cycles = append(cycles, cycle)
	}
	return cycles
}

// checkDeadlocks pretends that a resource which templates read and no XR ever gets is there, to see
// what was waiting for it.
func (i *Inspection) checkDeadlocks(ctx context.Context, t *Trial) {
	waits, guards := waiting{}, map[string]model.Location{}
	for _, ghost := range i.ghosts() {
		state := t.State
		stub := function.Object{"apiVersion": "unknown/v1", "kind": "Unknown", "metadata": function.Object{"name": ghost}, "spec": function.Object{"forProvider": function.Object{}}}
		state.Observed = with(t.State.Observed, ghost, function.Resource{Object: stub})
		keptOnly := has(t.Render(ctx, state), ghost)
		state.Observed = with(t.State.Observed, ghost, t.Observe(ghost, stub, true))
		output := t.RenderFrom(ctx, state)
		for _, r := range output.Resources {
			if i.rendered[r.Name] || r.Name == ghost && keptOnly || r.Origin.Guards == nil {
				continue
			}
			waits[r.Name], guards[r.Name] = append(waits[r.Name], ghost), i.guardOf(r)
			if i.neverComposed(ghost) {
				i.noteOpened(output)
				i.add(t, r.Name, guards[r.Name], &model.Deadlock{Reason: "unknown-resource", Awaited: ghost, Nearest: new(suggest.Nearest(ghost, i.literalNames()))})
			}
		}
	}
	for _, cycle := range waits.cycles() {
		for _, name := range cycle {
			i.opened[model.Location{File: guards[name].File, Line: guards[name].Line}] = true
		}
		i.add(t, cycle[0], guards[cycle[0]], &model.Deadlock{Reason: "cycle", Cycle: cycle, ReportsReady: new(t.Last().Ready)})
	}
}

// ghosts lists the resources that are read by name and that no XR composed.
func (i *Inspection) ghosts() []string {
	if len(i.reads.Guards) == 0 {
		return nil
	}
	var names []string
	for _, guard := range i.reads.Guards {
		names = append(names, guard.Awaits...)
	}
	for _, read := range slices.Concat(i.reads.Observed, i.reads.Conditions) {
		names = append(names, read.Resource)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == reads.Any || name == "" || i.rendered[name] })
}

// neverComposed reports whether a name looks like a slip for one that the Composition has. A name
// like no other may be that of a resource which an older revision composed.
func (i *Inspection) neverComposed(name string) bool {
	names, complete := i.reads.Names()
	for _, step := range i.composition.Steps {
		for _, template := range step.Outline.Templates {
			names = append(slices.Clip(names), template.Name)
		}
	}
	return complete && !slices.Contains(names, name) && suggest.Nearest(name, names) != ""
}

// guardOf returns the guard on observed state around a resource, or else the resource's own place.
func (i *Inspection) guardOf(r pipeline.Composed) model.Location {
	if guard, found := i.reads.Guarding(guardsOf(r)); found {
		return guard.Location
	}
	return r.Origin.Source.Location
}
