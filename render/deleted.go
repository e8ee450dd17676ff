package render

import (
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/check/validate"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
)

// addDeletions tells of the base's XRDs and Compositions that the repository no longer has, on the
// graph of the environment that had them, or else on the first.
func (f *frontend) addDeletions(graphs []*model.Graph, prior map[string]*model.Graph) {
	if len(graphs) == 0 || len(prior) == 0 || hidesMore(graphs, prior) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(prior)) {
		graph := graphs[max(slices.IndexFunc(graphs, func(graph *model.Graph) bool { return graph.Environment == name }), 0)]
		xrds := f.seenBy(name, load.XRD)
		present := map[string]bool{}
		for _, xrd := range xrds {
			present[xrd.Name] = present[xrd.Name] || !xrd.IsSample()
		}
		graph.Facts = append(graph.Facts, engine.DeletedXRDs(prior[name], present)...)
		graph.Facts = append(graph.Facts, validate.DeletedCompositions(prior[name], xrds, f.seenBy(name, load.Composition))...)
	}
}

// seenBy returns the objects with a role that an environment sees, or that any sees if it is gone.
func (f *frontend) seenBy(name string, role load.Role) []*load.Object {
	environments := f.repository().Environments
	if index := slices.IndexFunc(environments, func(env *load.Environment) bool { return env.Name == name }); index >= 0 {
		environments = environments[index : index+1]
	}
	var objects []*load.Object
	for _, env := range environments {
		objects = append(objects, env.Alternatives(".", role)...)
	}
	return objects
}

// hidesMore reports whether the working tree has manifests that could not be read, and that the base lacks.
func hidesMore(graphs []*model.Graph, prior map[string]*model.Graph) bool {
	old := map[[2]string]bool{}
	for _, graph := range prior {
		for _, gap := range graph.Gaps {
			old[[2]string{gap.Code, gap.Subject}] = true
		}
	}
	return slices.ContainsFunc(graphs, func(graph *model.Graph) bool {
		return slices.ContainsFunc(graph.Gaps, func(gap model.Gap) bool {
			return slices.Contains(gap.Hides, "") && !old[[2]string{gap.Code, gap.Subject}]
		})
	})
}
