package behavior

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// maxExperiments bounds the resources that are taken away, or made unready, in one XR.
const maxExperiments = 256

// order finds what each resource waits for: it goes back to before the resource's wave, and takes
// away each earlier resource in turn.
func (a *Analyzer) order(ctx context.Context, x *SimulatedXR) map[string][]string {
	waits := map[string][]string{}
	experiments := 0
	for _, wave := range slices.Compact(slices.Sorted(maps.Values(x.Waves))) {
		if wave == 1 {
			continue
		}
		earlier := maps.Clone(x.State.Observed)
		maps.DeleteFunc(earlier, func(name string, _ function.Resource) bool { return x.Waves[name] >= wave })
		whole := x.RenderFrom(ctx, simulate.State{XR: x.Start, Observed: earlier})
		for _, name := range slices.Sorted(maps.Keys(earlier)) {
			experiments++
			if experiments > maxExperiments {
				a.addLimit(x, x.Location, "it has too many resources in too many waves to find all that each waits for")
				return waits
			}
			others := maps.Clone(earlier)
			delete(others, name)
			without := x.RenderFrom(ctx, simulate.State{XR: x.Start, Observed: others})
			for _, r := range whole.Resources {
				if x.Waves[r.Name] == wave && without.Failure == nil && !has(without, r.Name) {
					waits[r.Name] = append(waits[r.Name], name)
				}
			}
		}
	}
	return waits
}

// checkGuards makes each resource unready in turn, and sees what Crossplane would then delete.
func (a *Analyzer) checkGuards(ctx context.Context, x *SimulatedXR) {
	if len(a.reads.Guards) == 0 && len(x.waits) == 0 {
		return
	}
	for _, dependency := range x.Last().Resources[:min(len(x.Last().Resources), maxExperiments)] {
		unready := x.Observe(dependency.Name, dependency.Object, false)
		if a.composition.Kind(dependency.Object).Lasting() || reflect.DeepEqual(unready, x.State.Observed[dependency.Name]) {
			continue
		}
		for _, name := range x.RenderFrom(ctx, x.State.With(dependency.Name, unready)).Deleted {
			r, _ := x.Last().Resource(name)
			if kinds.IsUsage(r.Object) && a.guardsMore(x, name) {
				continue
			}
			kind := a.composition.Kind(r.Object)
			entry := catalog.Lookup(model.Crossplane, kind.Type())
			a.add(x, name, a.guardOf(r), &model.GuardDrop{Dependency: dependency.Name, Kind: kind.Name, HoldsData: entry != nil && entry.HoldsData})
		}
	}
}

// guardsMore reports whether a resource's guard also holds one that is no Usage, and so makes for
// a better message.
func (a *Analyzer) guardsMore(x *SimulatedXR, name string) bool {
	guarded, _ := x.Last().Resource(name)
	for _, r := range x.Last().Resources {
		if !kinds.IsUsage(r.Object) && a.guardOf(r) == a.guardOf(guarded) {
			return true
		}
	}
	return false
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
