package monitor

import (
	"cmp"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
)

// An Alias is a whole URN, or else the parts of one that differ from the resource's own.
type Alias struct {
	URN                                string
	Name, Type, Stack, Project, Parent string
	NoParent                           bool
}

// resolveAliases lists the URNs that a resource may have had: its own aliases, and what it and
// they were called under each former URN of its parent.
func (m *Monitor) resolveAliases(r, parent *Registration) []string {
	var own []string
	for _, alias := range r.Aliases {
		own = append(own, m.aliasURNs(r, alias)...)
	}
	all := slices.Clone(own)
	for _, formerParent := range m.formerURNs(parent) {
		for _, child := range append([]string{r.URN}, own...) {
			all = append(all, urn.Inherited(m.Stack.Name, m.Project.Name, child, parent.Name, formerParent))
		}
	}
	seen := map[string]bool{r.URN: true}
	return slices.DeleteFunc(all, func(address string) bool {
		repeated := seen[address]
		seen[address] = true
		return repeated
	})
}

func (m *Monitor) aliasURNs(r *Registration, alias Alias) []string {
	if alias.URN != "" {
		return []string{alias.URN}
	}
	parents := []string{r.Parent}
	if alias.NoParent {
		parents = []string{""}
	} else if alias.Parent != "" {
		parents = append(slices.Clone(m.formerURNs(m.Lookup(alias.Parent))), alias.Parent)
	}
	stack, project := cmp.Or(alias.Stack, m.Stack.Name), cmp.Or(alias.Project, m.Project.Name)
	for i, parent := range parents {
		parents[i] = urn.New(stack, project, parent, cmp.Or(alias.Type, r.Type), cmp.Or(alias.Name, r.Name))
	}
	return parents
}

// formerURNs returns those that a resource's children inherit. The engine passes on only the one
// that it finds in the state, so all of them count only where there is no state.
func (m *Monitor) formerURNs(r *Registration) []string {
	if r == nil {
		return nil
	}
	if m.Prior == nil {
		return r.FormerURNs[:min(len(r.FormerURNs), urn.MaxInherited)]
	}
	if prior := m.priorOf(r); prior != nil && prior.Address != r.URN {
		return []string{prior.Address}
	}
	return nil
}
