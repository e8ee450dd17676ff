package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A node is a module at one place in the tree of calls, whatever instances it has there.
// Dependencies hold between the blocks of nodes, as in OpenTofu.
type node struct {
	modules.Found
	parent *node
	call   *config.Block
	// fallback takes the place of a call for a root that is someone else's.
	fallback hcl.Range
	// prefix starts addresses without instance keys, and callKey the keys of init's manifest.
	prefix, callKey string
	depth           int

	// children holds nil for a call that was not resolved, and missing says why.
	children map[string]*node
	missing  map[string]error
	groups   map[*config.Resource]*group
	needs    map[config.Reference][]*group
	allMoves []move
	moves    map[string][]move
	// undecided holds the blocks that a gap counts among those with unknown instances.
	undecided map[string]bool
	// existing has the addresses in the module of the blocks and instances that surely exist, and
	// expanded the dynamic blocks that surely make a block.
	existing map[string]bool
	expanded map[*config.Block]bool
	// mistakes are the faults that the module has whatever its values.
	mistakes  []fault
	validated bool
}

func newNode(parent *node, call *config.Block, found modules.Found) *node {
	blocks := len(found.Module.Resources.Names)
	n := &node{
		Found: found, parent: parent, call: call, allMoves: movesOf(found.Module),
		children: map[string]*node{}, missing: map[string]error{}, undecided: map[string]bool{},
		existing: make(map[string]bool, blocks), expanded: map[*config.Block]bool{},
		groups: make(map[*config.Resource]*group, blocks), needs: make(map[config.Reference][]*group, blocks),
	}
	n.moves = indexMoves(n.allMoves)
	if parent != nil {
		n.prefix, n.callKey, n.depth = parent.prefix+"module."+n.name()+".", parent.callKey+n.name()+".", parent.depth+1
	}
	return n
}

func (n *node) name() string { return n.call.Labels[0] }

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, name := range slices.Sorted(maps.Keys(n.children)) {
		if child := n.children[name]; child != nil {
			child.walk(visit)
		}
	}
}

// ownRange returns a range, or if it is in someone else's module, the user's call that leads there.
func (n *node) ownRange(at hcl.Range) hcl.Range {
	for ; !config.Own(at) && n.parent != nil; n = n.parent {
		at = n.call.Range()
	}
	if !config.Own(at) && config.Own(n.fallback) {
		return n.fallback
	}
	return at
}

// A group is a resource block of a node, with its instances in all of the node's scopes.
type group struct {
	node  *node
	block *config.Resource
	// within lists the instances under each scope that encloses some.
	within map[*scope][]*instance
	byKey  map[placedKey]*instance
	// listed holds the addresses of within, for the scopes that a dependent has asked for.
	listed map[*scope]*model.AddressList

	createFirst     bool
	createFirstFrom *group
}

type placedKey struct {
	scope *scope
	key   key
}

func (n *node) group(block *config.Resource) *group {
	if n.groups[block] == nil {
		n.groups[block] = &group{
			node: n, block: block, within: map[*scope][]*instance{}, byKey: map[placedKey]*instance{}, listed: map[*scope]*model.AddressList{},
		}
	}
	return n.groups[block]
}

func (g *group) add(i *instance) {
	g.byKey[placedKey{i.scope, i.member.key}] = i
	for s := i.scope; s != nil; s = s.parent {
		g.within[s] = append(g.within[s], i)
		delete(g.listed, s)
	}
}
