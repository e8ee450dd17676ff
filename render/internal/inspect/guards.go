package inspect

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/reconcile"
	"github.com/iac-advisor/iac-advisor/render/internal/usage"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// maxExperiments bounds the resources that are taken away, or made unready, in one trial.
const maxExperiments = 256

// order finds what each resource waits for: it goes back to before the resource's wave, and takes
// away each earlier resource in turn.
func (i *Inspection) order(ctx context.Context, t *Trial) map[string][]string {
	waits, experiments := map[string][]string{}, 0
	for _, wave := range slices.Compact(slices.Sorted(maps.Values(t.Waves))) {
		if wave == 1 {
			continue
		}
		earlier := maps.Clone(t.State.Observed)
		maps.DeleteFunc(earlier, func(name string, _ function.Resource) bool { return t.Waves[name] >= wave })
		whole := t.RenderFrom(ctx, reconcile.State{XR: t.Start, Observed: earlier})
		for _, name := range slices.Sorted(maps.Keys(earlier)) {
			if experiments++; experiments > maxExperiments {
				i.addLimit(t, t.Location, "it has too many resources in too many waves to find all that each waits for")
				return waits
			}
			others := maps.Clone(earlier)
			delete(others, name)
			without := t.RenderFrom(ctx, reconcile.State{XR: t.Start, Observed: others})
			for _, r := range whole.Resources {
				if t.Waves[r.Name] == wave && without.Failure == nil && !has(without, r.Name) {
					waits[r.Name] = append(waits[r.Name], name)
				}
			}
		}
	}
	return waits
}

// checkGuards makes each resource unready in turn, and sees what Crossplane would then delete.
func (i *Inspection) checkGuards(ctx context.Context, t *Trial) {
	if len(i.reads.Guards) == 0 && len(t.waits) == 0 {
		return
	}
	for _, dependency := range t.Last().Resources[:min(len(t.Last().Resources), maxExperiments)] {
		unready := t.Observe(dependency.Name, dependency.Object, false)
		if i.composition.Kind(dependency.Object).Lasting() || reflect.DeepEqual(unready, t.State.Observed[dependency.Name]) {
			continue
		}
		state := t.State
		state.Observed = with(state.Observed, dependency.Name, unready)
		for _, name := range t.RenderFrom(ctx, state).Deleted {
			r, _ := find(t.Last(), name)
			if usage.Is(r.Object) && i.guardsMore(t, name) {
				continue
			}
			kind := i.composition.Kind(r.Object)
			entry := catalog.Lookup(model.Crossplane, kind.Type())
			i.add(t, name, i.guardOf(r), &model.GuardDrop{Dependency: dependency.Name, Kind: kind.Name, HoldsData: entry != nil && entry.HoldsData})
		}
	}
}

// guardsMore reports whether a resource's guard also holds one that is no Usage, and so makes for
// a better message.
func (i *Inspection) guardsMore(t *Trial, name string) bool {
	guarded, _ := find(t.Last(), name)
	for _, r := range t.Last().Resources {
		if !usage.Is(r.Object) && i.guardOf(r) == i.guardOf(guarded) {
			return true
		}
	}
	return false
}

// checkUsages lists the resources whose creation is ordered, with what no Usage orders of their deletion.
func (i *Inspection) checkUsages(t *Trial) {
	if len(t.waits) == 0 {
		return
	}
	ordered := waiting(usage.Dependencies(t.objects()))
	for _, r := range t.Last().Resources {
		// Nothing waits for these to be deleted.
		if kind := i.composition.Kind(r.Object).Type(); usage.Is(r.Object) || kind == "Secret" || kind == "ConfigMap" || len(t.waits[r.Name]) == 0 {
			continue
		}
		unordered := slices.DeleteFunc(slices.Clone(t.waits[r.Name]), func(name string) bool { return ordered.reaches(r.Name, name) })
		i.add(t, r.Name, r.Origin.Source.Location, &model.CreationOrder{Awaits: t.waits[r.Name], WithoutUsage: unordered})
	}
}
