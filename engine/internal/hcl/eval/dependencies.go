package eval

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// needed returns the resource blocks that references lead to, through everything that is no
// managed resource: variables, locals, outputs and data sources.
func (n *node) needed(references ...config.Reference) []*group {
	var groups []*group
	for _, r := range references {
		groups = append(groups, n.neededBy(r)...)
	}
	return distinct(groups)
}

func distinct(groups []*group) []*group {
	if len(groups) < 2 {
		return groups
	}
	seen := make(map[*group]bool, len(groups))
	return slices.DeleteFunc(groups, func(g *group) bool {
		repeated := seen[g]
		seen[g] = true
		return repeated
	})
}

// The kinds of reference that no expression can spell.
const (
	// callOptions is the count, for_each and depends_on of the calls that lead to a node.
	callOptions = "*call"
	// blockBody is all that the resource block with the second name refers to.
	blockBody = "*block"
	// wholeModule is a depends_on of the call with the second name.
	wholeModule = "*module"
)

func (n *node) neededBy(r config.Reference) []*group {
	switch r[0] {
	case "data", "ephemeral", "resource", "module":
	default:
		r[2] = ""
	}
	groups, seen := n.needs[r]
	if !seen {
		n.needs[r] = nil
		groups = n.follow(r)
		n.needs[r] = groups
	}
	return groups
}

func (n *node) follow(r config.Reference) []*group {
	module := n.Module
	switch r[0] {
	case "var":
		if n.parent != nil {
			return n.parent.needed(n.parent.Module.References(n.call.Expr(r[1]))...)
		}
	case "local":
		if local := module.Locals.Get(r[1]); local != nil {
			return n.needed(module.References(local.Expr)...)
		}
	case "module", wholeModule:
		return n.followCall(r)
	case callOptions:
		return n.followCallOptions()
	case blockBody:
		block := module.Resources.Get(r[1]).Block
		return n.needed(slices.Concat(block.References(), n.dependsOn(block), []config.Reference{{callOptions}})...)
	default:
		address, _ := resourceAddress(r)
		if block := module.Resources.Get(address); block != nil && block.Mode == config.Managed {
			return []*group{n.group(block)}
		} else if block != nil {
			return n.neededBy(config.Reference{blockBody, address})
		}
	}
	return nil
}

func (n *node) dependsOn(block *config.Block) []config.Reference {
	references := slices.Clone(n.Module.References(block.Expr("depends_on")))
	for i, r := range references {
		if r[0] == "module" && r[2] == "" {
			references[i][0] = wholeModule
		}
	}
	return references
}

func (n *node) followCallOptions() []*group {
	if n.parent == nil {
		return nil
	}
	references := append(n.parent.dependsOn(n.call), config.Reference{callOptions})
	if option, repeated := repetitionOf(n.call); repeated {
		references = append(references, n.parent.Module.References(option.expression)...)
	}
	return n.parent.needed(references...)
}

func (n *node) followCall(r config.Reference) []*group {
	call, child := n.Module.Calls.Get(r[1]), n.children[r[1]]
	var groups []*group
	switch {
	case call == nil:
	case child == nil:
		return n.needed(call.References()...)
	case r[0] == wholeModule:
		child.walk(func(inner *node) { groups = append(groups, inner.managedGroups()...) })
	default:
		for _, name := range child.outputsRead(r) {
			output := child.Module.Outputs.Get(name)
			groups = append(groups, child.needed(slices.Concat(output.References(), child.dependsOn(output))...)...)
		}
	}
	return distinct(groups)
}

// outputsRead returns the output that a reference to the node's call names, or else all of them.
func (n *node) outputsRead(r config.Reference) []string {
	if n.Module.Outputs.Get(r[2]) != nil {
		return []string{r[2]}
	}
	return n.Module.Outputs.Names
}

func (n *node) managedGroups() []*group {
	var groups []*group
	for _, name := range n.Module.Resources.Names {
		if block := n.Module.Resources.Get(name); block.Mode == config.Managed {
			groups = append(groups, n.group(block))
		}
	}
	return groups
}

func (g *group) needs() []*group {
	return g.node.neededBy(config.Reference{blockBody, g.block.Address()})
}

// minSharedDependencies is the length from which a list of instances is worth sharing.
const minSharedDependencies = 8

// dependencies narrows each block that an instance needs to the instances that it uses. OpenTofu
// orders whole blocks, but a list of all of them would be quadratic, and no use to a reader.
func (i *instance) dependencies(unknowns []model.Unknown) (addresses []string, shared []*model.AddressList) {
	own := i.scope.node.group(i.block)
	used := map[*group][]string{}
	for _, unknown := range unknowns {
		for _, origin := range unknown.Origins {
			if target := i.scope.byAddress[origin.Address]; target != nil && origin.Kind == model.FromResource {
				g := target.scope.node.group(target.block)
				used[g] = append(used[g], target.address)
			}
		}
	}
	for _, g := range own.needs() {
		switch {
		case g == own:
		case used[g] != nil:
			addresses = append(addresses, used[g]...)
		default:
			if list := g.nearest(i); len(list.Addresses) < minSharedDependencies {
				addresses = append(addresses, list.Addresses...)
			} else {
				shared = append(shared, list)
			}
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses), shared
}

// nearest lists the group's instance with the same key as another, or else those in the innermost
// module instance that encloses both.
func (g *group) nearest(i *instance) *model.AddressList {
	if twin := g.byKey[placedKey{i.scope, i.member.key}]; twin != nil {
		return &model.AddressList{Addresses: []string{twin.address}}
	}
	s, n := i.scope, g.node
	for s.node != n {
		if s.node.depth >= n.depth {
			s = s.parent
		} else {
			n = n.parent
		}
	}
	if g.listed[s] == nil {
		list := &model.AddressList{}
		for _, target := range g.within[s] {
			list.Addresses = append(list.Addresses, target.address)
		}
		g.listed[s] = list
	}
	return g.listed[s]
}
