package behavior

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/check/reference"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/synthetic"
)

// A miss is a reference that one XR left unresolved.
type miss struct {
	xr       *SimulatedXR
	resource string
	at       model.Location
	data     *model.UnresolvedReference
}

// checkFunctions reports the steps whose Function the repository does not install.
func (a *Analyzer) checkFunctions() {
	o := a.composition.Object
	embedded := load.EmbeddedFunctions(a.cluster.Tree, o.File())
	for i, step := range a.composition.Steps {
		at := model.Path{"spec", "pipeline", i, "functionRef", "name"}
		if step.Function == "" || embedded[step.Function] != nil || slices.ContainsFunc(o.Unknown, at.HasPrefix) {
			continue
		}
		data := cmp.Or(a.declared.Function(step.Function, step.Builtin), a.declared.Dependency(o.File(), step.Function, slices.Collect(maps.Keys(embedded))))
		if data != nil {
			a.add(nil, step.Name, o.Locate(at), data)
		}
	}
}

// checkReferences notes what the references of a settled XR's resources lead to.
func (a *Analyzer) checkReferences(x *SimulatedXR) {
	var objects []function.Object
	var siblings []reference.Sibling
	for _, r := range x.Last().Resources {
		objects = append(objects, r.Object)
		siblings = append(siblings, reference.Sibling{Object: r.Object, Unsure: sync.OnceValue(func() []model.Path { return a.unsure(x, r) })})
	}
	for i, r := range x.Last().Resources {
		a.checkConnectionKeys(x, r)
		managed := a.composition.Kind(r.Object).Class == kinds.Managed
		if managed {
			a.checkProvider(x, r, objects, siblings[i])
		}
		if !managed && !kinds.IsUsage(r.Object) || len(x.Last().Trace.Withheld) > 0 {
			continue
		}
		for _, path := range reference.Selectors(r.Object) {
			a.noteReference(miss{x, r.Name, r.Origin.Source.Locate(path), reference.Selector(siblings[i], path, siblings)})
		}
	}
}

func (a *Analyzer) checkProvider(x *SimulatedXR, r run.Composed, objects []function.Object, own reference.Sibling) {
	if a.first("provider", model.Location{}, a.composition.Kind(r.Object).Group) {
		if data := a.declared.Provider(r.Object); data != nil {
			a.add(x, r.Name, r.Origin.Source.Locate(model.Path{"apiVersion"}), data)
		}
	}
	data := a.declared.ProviderConfig(r.Object, objects)
	if data == nil || slices.ContainsFunc(own.Unsure(), reference.ConfigName.HasPrefix) || strings.Contains(data.Name, NoValue) {
		return
	}
	// A sample names its reader's ProviderConfig. A name that the Composition itself gives shows in the synthetic XRs.
	if x.Sample && a.composition.Type != nil {
		return
	}
	if (x.Synthetic == nil || !strings.Contains(data.Name, synthetic.Name)) && a.first("provider-config", model.Location{}, data.Kind+" "+data.Name) {
		a.add(x, r.Name, r.Origin.Source.Locate(reference.ConfigName), data)
	}
}

func (a *Analyzer) checkConnectionKeys(x *SimulatedXR, r run.Composed) {
	check := func(key string, at model.Location) {
		if !a.resolved[at] {
			a.noteReference(miss{x, r.Name, at, reference.ConnectionKey(a.cluster, a.composition, r.Object, key)})
		}
	}
	for _, template := range a.composition.Outline.Templates {
		for _, detail := range template.Details {
			if template.Name == r.Name && detail.SecretKey != "" {
				check(detail.SecretKey, detail.Location)
			}
		}
	}
	for _, read := range a.reads.Details {
		if key, isKey := read.Path[0].(string); isKey && read.Resource == r.Name {
			check(key, read.Location)
		}
	}
}

// noteReference keeps the first miss at each place, or that a reference there was resolved.
func (a *Analyzer) noteReference(m miss) {
	switch {
	case m.data == nil:
		a.resolved[m.at] = true
	case a.first("miss", m.at, ""):
		a.misses = append(a.misses, m)
	}
}

// reportMisses leaves out a key that another key or another XR makes up for, and a selector that
// fails only for some synthetic XRs, whose fields need not go together.
func (a *Analyzer) reportMisses() {
	unseen := slices.ContainsFunc(a.Gaps.List, func(gap model.Gap) bool { return gap.Code == model.GapGuardNotOpened })
	for _, m := range a.misses {
		isSelector := m.data.What == "selector"
		if isSelector && unseen || a.resolved[m.at] && (!isSelector || m.xr.Synthetic != nil) {
			continue
		}
		a.add(m.xr, m.resource, m.at, m.data)
	}
}

// checkStranded finds the resources that need a ProviderConfig of the same XR in order to be deleted.
func (a *Analyzer) checkStranded(x *SimulatedXR) {
	resources := x.Last().Resources
	ordered := sync.OnceValue(func() waiting { return kinds.UsageDependencies(x.objects()) })
	for _, r := range resources {
		if r.Object["kind"] != "Release" && r.Object["kind"] != "Object" || !kinds.PoliciesOf(r.Object).Deletes {
			continue
		}
		index := slices.IndexFunc(resources, func(config run.Composed) bool { return reference.Configures(config.Object, r.Object) })
		// The provider's own cluster outlives the XR, and a ProviderConfig stays while it is in use.
		if index < 0 || function.Text(resources[index].Object, "spec", "credentials", "source") == "InjectedIdentity" {
			continue
		}
		config := resources[index]
		holds := func(other run.Composed) bool {
			return !reference.Configures(config.Object, other.Object) && ordered().reaches(r.Name, other.Name)
		}
		if !slices.ContainsFunc(resources, holds) {
			data := &model.Stranded{Kind: function.Text(r.Object, "kind"), ProviderConfig: config.Name, Target: writerOfCredentials(config, resources)}
			a.add(x, r.Name, r.Origin.Source.Location, data)
		}
	}
}

func writerOfCredentials(config run.Composed, resources []run.Composed) string {
	name := function.Text(config.Object, "spec", "credentials", "secretRef", "name")
	for _, r := range resources {
		if name != "" && function.Text(r.Object, "spec", "writeConnectionSecretToRef", "name") == name {
			return r.Name
		}
	}
	return ""
}
