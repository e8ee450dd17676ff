package behavior

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// maxExperiments bounds the resources that are taken away, or made unready, in one XR.
const maxExperiments = 256

// bisect tries some names together, and then each half for as long as try asks for that. Most
// resources affect no other, and a render of KCL is slow.
func bisect(names []string, try func(some []string) (split bool)) {
	if len(names) > 0 && try(names) && len(names) > 1 {
		bisect(names[:len(names)/2], try)
		bisect(names[len(names)/2:], try)
	}
}

// order finds what each resource waits for: it goes back to before the resource's wave, and takes
// away earlier resources.
func (a *Analyzer) order(ctx context.Context, x *SimulatedXR) map[string][]string {
	waits := map[string][]string{}
	experiments := 0
	for _, wave := range slices.Compact(slices.Sorted(maps.Values(x.Waves))) {
		if wave == 1 {
			continue
		}
		earlier := maps.Clone(x.State.Observed)
		maps.DeleteFunc(earlier, func(name string, _ function.Resource) bool { return x.Waves[name] >= wave })
		later := slices.DeleteFunc(slices.Clone(x.RenderFrom(ctx, simulate.State{XR: x.Start, Observed: earlier}).Resources), func(r run.Composed) bool {
			// A synthetic XR's order serves only for facts, of which a place has one.
			return x.Waves[r.Name] != wave || x.Synthetic != nil && a.ordered[r.Origin.Source.Location]
		})
		bisect(slices.Sorted(maps.Keys(earlier)), func(some []string) bool {
			if len(later) == 0 || experiments > maxExperiments {
				return false
			}
			others := maps.Clone(earlier)
			for _, name := range some {
				delete(others, name)
			}
			without := x.RenderFrom(ctx, simulate.State{XR: x.Start, Observed: others})
			if len(some) > 1 {
				return slices.ContainsFunc(later, func(r run.Composed) bool { return !has(without, r.Name) })
			}
			experiments++
			for _, r := range later {
				if without.Failure == nil && !has(without, r.Name) {
					waits[r.Name] = append(waits[r.Name], some[0])
				}
			}
			return false
		})
		if experiments > maxExperiments {
			a.addLimit(x, x.Location, "it has too many resources in too many waves to find all that each waits for")
			break
		}
	}
	for _, r := range x.Last().Resources {
		if len(waits[r.Name]) > 0 && x.Failed == nil && x.Limit == "" {
			a.ordered[r.Origin.Source.Location] = true
		}
	}
	return waits
}

// checkGuards makes resources unready, and sees what Crossplane would then delete.
func (a *Analyzer) checkGuards(ctx context.Context, x *SimulatedXR) {
	if len(a.reads.Guards) == 0 && !slices.ContainsFunc(x.Last().Resources, func(r run.Composed) bool { return x.Waves[r.Name] > 1 }) {
		return
	}
	unready := map[string]function.Resource{}
	for _, r := range x.Last().Resources[:min(len(x.Last().Resources), maxExperiments)] {
		observed := x.Observe(r.Name, r.Object, false)
		if !a.composition.Kind(r.Object).Lasting() && !reflect.DeepEqual(observed, x.State.Observed[r.Name]) {
			unready[r.Name] = observed
		}
	}
	bisect(slices.Sorted(maps.Keys(unready)), func(some []string) bool {
		state := x.State
		state.Observed = maps.Clone(state.Observed)
		for _, name := range some {
			state.Observed[name] = unready[name]
		}
		output := x.RenderFrom(ctx, state)
		dropped := a.newDrops(x, output)
		if len(some) > 1 {
			return output.Failure != nil || len(dropped) > 0
		}
		for i, r := range dropped {
			// A guard has one fact.
			if slices.ContainsFunc(dropped[:i], func(earlier run.Composed) bool { return a.guardOf(earlier) == a.guardOf(r) }) {
				continue
			}
			kind := a.composition.Kind(r.Object)
			entry := catalog.Lookup(model.Crossplane, kind.Type())
			a.add(x, r.Name, a.guardOf(r), &model.GuardDrop{
				Dependency: some[0], Kind: kind.Name, HoldsData: entry != nil && entry.HoldsData, Others: a.guardedWith(r, dropped),
			})
		}
		return false
	})
}

// newDrops lists the resources that a pass deletes, and whose guards have no fact yet.
func (a *Analyzer) newDrops(x *SimulatedXR, output *run.Output) []run.Composed {
	var dropped []run.Composed
	for _, name := range output.Deleted {
		r, _ := x.Last().Resource(name)
		// Crossplane keeps a deleted Usage in force for as long as its user exists.
		if kinds.IsUsage(r.Object) && (function.Get[any](r.Object, "spec", "by") != nil || len(a.guardedWith(r, x.Last().Resources)) > 0) {
			continue
		}
		if a.counts[cause{kind: new(model.GuardDrop).FactKind(), at: a.guardOf(r)}] == 0 {
			dropped = append(dropped, r)
		}
	}
	return dropped
}

// guardedWith names those of some resources that share the guard of one and are no Usage, which makes for a better message.
func (a *Analyzer) guardedWith(guarded run.Composed, resources []run.Composed) []string {
	names := []string{}
	for _, r := range resources {
		if r.Name != guarded.Name && !kinds.IsUsage(r.Object) && a.guardOf(r) == a.guardOf(guarded) {
			names = append(names, r.Name)
		}
	}
	return names
}

// checkUsages lists the resources whose creation is ordered, with what no Usage orders of their deletion.
func (a *Analyzer) checkUsages(x *SimulatedXR) {
	if len(x.waits) == 0 {
		return
	}
	ordered := waiting(kinds.UsageDependencies(x.objects()))
	for _, r := range x.Last().Resources {
		// Nothing waits for these to be deleted.
		if kind := a.composition.Kind(r.Object).Type(); kinds.IsUsage(r.Object) || kind == "Secret" || kind == "ConfigMap" || len(x.waits[r.Name]) == 0 {
			continue
		}
		unordered := slices.DeleteFunc(slices.Clone(x.waits[r.Name]), func(name string) bool { return ordered.reaches(r.Name, name) })
		a.add(x, r.Name, r.Origin.Source.Location, &model.CreationOrder{Awaits: x.waits[r.Name], WithoutUsage: unordered})
	}
}
