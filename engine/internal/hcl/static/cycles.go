package static

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// A vertex is something in one module that the tools evaluate as a whole, whatever its instances.
type vertex struct {
	index   int
	address string
	at      hcl.Range

	needs   []*vertex
	outputs []callOutput
	// provider is the configuration of a resource.
	provider configuration
	// variable is the name of a variable, which needs its call's argument.
	variable string
	// ends is the call of which this is the end.
	ends *call
	// detached marks what the end of its module does not wait for.
	detached bool
}

type callOutput struct {
	call *call
	name string
}

// A node is a vertex at one place.
type node struct {
	place *place
	*vertex
}

func (n node) id() int { return n.place.offset + n.index }

func (a *analysis) addVertex(address string, at hcl.Range) *vertex {
	v := &vertex{index: len(a.vertices), address: address, at: at}
	a.vertices = append(a.vertices, v)
	return v
}

// addVertices makes a vertex for all that can be referred to.
func (a *analysis) addVertices() {
	m := a.module
	add := func(address string, at hcl.Range) *vertex {
		a.byAddress[address] = a.addVertex(address, at)
		return a.byAddress[address]
	}
	for _, name := range m.Locals.Names {
		add("local."+name, m.Locals.Get(name).NameRange)
	}
	for _, address := range m.Resources.Names {
		resource := m.Resources.Get(address)
		a.resources[address] = a.addVertex(address, resource.Range())
		a.resources[address].detached = resource.InCheck != nil
	}
	for _, name := range m.Variables.Names {
		add("var."+name, m.Variables.Get(name).Range()).variable = name
	}
	for _, name := range m.Outputs.Names {
		add("output."+name, m.Outputs.Get(name).Range())
	}
	for _, name := range m.Calls.Names {
		block := m.Calls.Get(name)
		c := &call{block: block, inputs: map[string]*vertex{}, incomplete: config.InOverride(block.Range())}
		c.start = a.addVertex("module."+name, block.Range())
		c.end = add("module."+name, block.Range())
		c.end.ends = c
		c.end.needs = []*vertex{c.start}
		a.calls[name] = c
	}
}

// successors yields what a node waits for. A module that was not read adds only what any module would.
func (n node) successors(yield func(node)) {
	p := n.place
	for _, v := range n.needs {
		yield(node{p, v})
	}
	for _, output := range n.outputs {
		child := p.children[output.call.block.Labels[0]]
		if child == nil {
			yield(node{p, output.call.start})
		} else if v := child.analysis.byAddress["output."+output.name]; v != nil {
			yield(node{child, v})
		}
	}
	if n.provider.source != "" {
		if provider := p.findProvider(n.provider); provider.vertex != nil {
			yield(provider)
		}
	}
	if n.ends != nil {
		p.children[n.ends.block.Labels[0]].attached(yield)
	}
	if p.parent != nil {
		c := p.caller()
		yield(node{p.parent, c.start})
		if input := c.inputs[n.variable]; input != nil {
			yield(node{p.parent, input})
		}
	}
}

// attached yields what the end of a module waits for. The place may be nil.
func (p *place) attached(yield func(node)) {
	if p == nil {
		return
	}
	for _, v := range p.analysis.vertices {
		if !v.detached {
			yield(node{p, v})
		}
	}
}

// components finds the strongly connected components of a tree's nodes, by Tarjan's algorithm.
type components struct {
	// order is 0 for a node that was not visited, and low is 0 for one whose component is complete.
	order, low []int
	visited    int
	stack      []node
	cyclic     [][]node
}

func (c *components) visit(n node) {
	id, height := n.id(), len(c.stack)
	c.visited++
	c.order[id], c.low[id] = c.visited, c.visited
	c.stack = append(c.stack, n)
	n.successors(func(next node) {
		if c.order[next.id()] == 0 {
			c.visit(next)
		}
		if low := c.low[next.id()]; low != 0 {
			c.low[id] = min(c.low[id], low)
		}
	})
	if c.low[id] != c.order[id] {
		return
	}
	members := c.stack[height:]
	for _, member := range members {
		c.low[member.id()] = 0
	}
	if len(members) > 1 {
		c.cyclic = append(c.cyclic, slices.Clone(members))
	}
	c.stack = c.stack[:height]
}

func (t *tree) checkCycles() {
	c := components{order: make([]int, t.vertices), low: make([]int, t.vertices)}
	for _, p := range t.places {
		for _, v := range p.analysis.vertices {
			if n := (node{p, v}); c.order[n.id()] == 0 {
				c.visit(n)
			}
		}
	}
	for _, members := range c.cyclic {
		// The lowest number is nearest to the root, and so the most likely to be the user's own.
		first := slices.MinFunc(members, func(a, b node) int { return a.id() - b.id() })
		first.place.reportCycle(shortestCycle(first, members))
	}
}

// shortestCycle returns a path through a component that starts and ends with one of its nodes.
func shortestCycle(first node, members []node) []node {
	unreached := map[node]bool{}
	for _, member := range members {
		unreached[member] = true
	}
	previous := map[node]node{}
	for queue := []node{first}; unreached[first]; queue = queue[1:] {
		from := queue[0]
		from.successors(func(next node) {
			if unreached[next] {
				delete(unreached, next)
				previous[next] = from
				queue = append(queue, next)
			}
		})
	}
	path := []node{first}
	for n := previous[first]; n != first; n = previous[n] {
		path = append(path, n)
	}
	path = append(path, first)
	slices.Reverse(path)
	return path
}

// maxCycleNames keeps the message about a long cycle readable.
const maxCycleNames = 12

func (p *place) reportCycle(path []node) {
	var names []string
	for _, n := range path {
		names = append(names, strings.TrimPrefix(n.place.prefix, p.prefix)+n.address)
	}
	first := path[0]
	names = append(slices.Compact(names[:len(names)-1]), first.address)
	if len(names) > maxCycleNames {
		names = append(names[:maxCycleNames-2], "...", first.address)
	}
	p.subject = first.address
	f := p.report(first.at, "cycle", "%s depends on itself: %s", first.address, strings.Join(names, " -> ")).fix("remove one of these references").alsoByPulumi()
	if slices.ContainsFunc(path, func(n node) bool { return n.ends != nil }) {
		f.fix("remove one of these references; one to a whole module, or with a computed key or a splat, waits for all that is in it")
	}
}
