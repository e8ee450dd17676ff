package behavior

import (
	"context"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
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
			seen[queue[0]] = true
			queue = append(queue, w[queue[0]]...)
		}
	}
	return false
}

// cycles returns each group of resources that wait for each other, in order.
func (w waiting) cycles() [][]string {
	var cycles [][]string
	names := slices.Sorted(maps.Keys(w))
	grouped := map[string]bool{}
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
func (a *Analyzer) checkDeadlocks(ctx context.Context, x *SimulatedXR) {
	waits := waiting{}
	guards := map[string]model.Location{}
	for _, absent := range a.neverRendered() {
		stub := function.Object{"apiVersion": "unknown/v1", "kind": "Unknown", "metadata": function.Object{"name": absent}, "spec": function.Object{"forProvider": function.Object{}}}
		keptOnly := has(x.Render(ctx, x.State.With(absent, function.Resource{Object: stub})), absent)
		output := x.RenderFrom(ctx, x.State.With(absent, x.Observe(absent, stub, true)))
		for _, r := range output.Resources {
			if a.rendered[r.Name] || r.Name == absent && keptOnly || r.Origin.Guards == nil {
				continue
			}
			waits[r.Name] = append(waits[r.Name], absent)
			guards[r.Name] = a.guardOf(r)
			if a.neverComposed(absent) {
				a.noteOpened(output)
				a.add(x, r.Name, guards[r.Name], a.unknownResource(absent))
			}
		}
	}
	for _, cycle := range waits.cycles() {
		for _, name := range cycle {
			a.opened[lineOf(guards[name])] = true
		}
		a.add(x, cycle[0], guards[cycle[0]], &model.Deadlock{Reason: "cycle", Cycle: cycle, ReportsReady: new(x.Last().Ready)})
	}
}

// neverRendered lists the resources that are read by name and that no XR composed.
func (a *Analyzer) neverRendered() []string {
	if len(a.reads.Guards) == 0 {
		return nil
	}
	var names []string
	for _, guard := range a.reads.Guards {
		names = append(names, guard.Awaits...)
	}
	for _, read := range slices.Concat(a.reads.Observed, a.reads.Conditions) {
		names = append(names, read.Resource)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == static.Any || name == "" || a.rendered[name] })
}

// neverComposed reports whether a name looks like a slip for one that the Composition has. A name
// like no other may be that of a resource which an older revision composed.
func (a *Analyzer) neverComposed(name string) bool {
	names, complete := a.resourceNames()
	return complete && !slices.Contains(names, name) && suggest.Nearest(name, names) != ""
}

// resourceNames lists the composition resource names of all steps, and says whether there can be no others.
func (a *Analyzer) resourceNames() (names []string, complete bool) {
	names, complete = a.reads.Names()
	for _, template := range a.composition.Outline.Templates {
		names = append(slices.Clip(names), template.Name)
	}
	return names, complete
}

func (a *Analyzer) unknownResource(name string) *model.Deadlock {
	names, _ := a.resourceNames()
	return &model.Deadlock{Reason: "unknown-resource", Awaited: name, Nearest: new(suggest.Nearest(name, names))}
}

// guardOf returns the guard on observed state around a resource, or else the resource's own place.
func (a *Analyzer) guardOf(r run.Composed) model.Location {
	if guard, found := a.reads.Guarding(guardsOf(r)); found {
		return guard.Location
	}
	return r.Origin.Source.Location
}
