package render

import (
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
)

// addDeletedXRDs tells of the base's XRDs that the repository no longer has, on the graph of the
// environment that had them, or else on the first.
func (f *frontend) addDeletedXRDs(graphs []*model.Graph, prior map[string]*model.Graph) {
	if len(graphs) == 0 || len(prior) == 0 || hidesMore(graphs, prior) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(prior)) {
		graph := graphs[max(slices.IndexFunc(graphs, func(graph *model.Graph) bool { return graph.Environment == name }), 0)]
		graph.Facts = append(graph.Facts, engine.DeletedXRDs(prior[name], f.xrdsFor(name))...)
	}
}

// xrdsFor returns the names of the XRDs that an environment sees, or that any sees if it is gone.
func (f *frontend) xrdsFor(name string) map[string]bool {
	environments := f.repository().Environments
	if index := slices.IndexFunc(environments, func(env *load.Environment) bool { return env.Name == name }); index >= 0 {
		environments = environments[index : index+1]
	}
	present := map[string]bool{}
	for _, env := range environments {
		for _, xrd := range env.Alternatives(".", load.XRD) {
			present[xrd.Name] = present[xrd.Name] || !xrd.IsSample()
		}
	}
	return present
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
