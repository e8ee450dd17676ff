package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
)

// suggestFetch tells of the declared packages that are not in the cache, if they may hold something that is needed.
func suggestFetch(graph *model.Graph, env *load.Environment) {
	const named = 3
	isNeeded := slices.ContainsFunc(graph.Gaps, func(gap model.Gap) bool { return gap.Code == model.GapMissingSchema })
	unfetched := map[string]bool{}
	for _, pkg := range env.Packages() {
		if pkg.Content == nil && (pkg.Kind == "Configuration" || isNeeded && pkg.Kind != "Function") {
			unfetched[pkg.Name()] = true
		}
	}
	if len(unfetched) == 0 {
		return
	}
	for i, gap := range graph.Gaps {
		if lacksProvider(gap) {
			graph.Gaps[i].Remedy = "run: iac-advisor fetch"
		}
	}
	names := slices.Sorted(maps.Keys(unfetched))
	if len(names) > named+1 {
		names = append(names[:named], fmt.Sprintf("and %d more", len(names)-named))
	}
	graph.Notes = append(graph.Notes, "`iac-advisor fetch` would check more, with the packages that are declared and not fetched: "+strings.Join(names, ", "))
}

// lacksProvider reports whether a gap is for want of a CRD that a provider may bring, unlike that of an operator.
func lacksProvider(gap model.Gap) bool {
	apiVersion, _, _ := strings.Cut(gap.Subject, " ")
	mayBeProvided := strings.Contains(apiVersion, "crossplane") || strings.Contains(apiVersion, "upbound")
	return gap.Code == model.GapMissingSchema && mayBeProvided && strings.Contains(gap.Remedy, "--schemas")
}
