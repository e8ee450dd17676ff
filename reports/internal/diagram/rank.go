package diagram

import (
	"cmp"
	"slices"
)

// A slot is a place in a column: a node, or a point that a long edge passes through.
type slot struct {
	// node is an index into Diagram.Nodes, or -1.
	node        int
	column      int
	left, right []*slot
	// y is the slot's centre.
	y float64
}

// A route is the slots that an edge passes, from left to right.
type route struct {
	slots []*slot
	// reversed marks an edge that points leftward, as one in every cycle must.
	reversed bool
}

// ranks gives each node its column.
func (d *Diagram) ranks() []int {
	ranks := make([]int, len(d.Nodes))
	if len(d.Columns) > 0 {
		for i, node := range d.Nodes {
			ranks[i] = node.Column
		}
		return ranks
	}
	targets := make([][]int, len(d.Nodes))
	for _, edge := range d.Edges {
		targets[edge.From] = append(targets[edge.From], edge.To)
	}
	order := postorder(targets)
	finished := make([]int, len(order))
	for position, node := range order {
		finished[node] = position
	}
	for _, node := range slices.Backward(order) {
		for _, target := range targets[node] {
			// An edge to a node that finishes later closes a cycle.
			if finished[target] < finished[node] {
				ranks[target] = max(ranks[target], ranks[node]+1)
			}
		}
	}
	return ranks
}

func postorder(targets [][]int) []int {
	var order []int
	seen := make([]bool, len(targets))
	var visit func(node int)
	visit = func(node int) {
		if seen[node] {
			return
		}
		seen[node] = true
		for _, target := range targets[node] {
			visit(target)
		}
		order = append(order, node)
	}
	for node := range targets {
		visit(node)
	}
	return order
}

// arrange puts the nodes in columns, and gives each edge a slot in every column that it crosses,
// so that it runs behind no box.
func (d *Diagram) arrange() (columns [][]*slot, routes []route) {
	columns = make([][]*slot, len(d.Columns))
	place := func(node, column int) *slot {
		for len(columns) <= column {
			columns = append(columns, nil)
		}
		placed := &slot{node: node, column: column}
		columns[column] = append(columns[column], placed)
		return placed
	}
	slots := make([]*slot, len(d.Nodes))
	for node, rank := range d.ranks() {
		slots[node] = place(node, rank)
	}
	for _, edge := range d.Edges {
		first, last := slots[edge.From], slots[edge.To]
		route := route{reversed: first.column > last.column}
		if route.reversed {
			first, last = last, first
		}
		route.slots = []*slot{first}
		for column := first.column + 1; column <= last.column; column++ {
			previous, next := route.slots[len(route.slots)-1], last
			if column < last.column {
				next = place(-1, column)
			}
			previous.right = append(previous.right, next)
			next.left = append(next.left, previous)
			route.slots = append(route.slots, next)
		}
		routes = append(routes, route)
	}
	return columns, routes
}

// untangle moves each slot toward its neighbours, in sweeps from either side.
func untangle(columns [][]*slot) {
	for _, column := range columns {
		spread(column, func(*slot) []*slot { return nil })
	}
	for range 3 {
		for _, column := range columns {
			spread(column, func(s *slot) []*slot { return s.left })
		}
		for _, column := range slices.Backward(columns) {
			spread(column, func(s *slot) []*slot { return s.right })
		}
	}
	for _, column := range columns {
		spread(column, func(s *slot) []*slot { return slices.Concat(s.left, s.right) })
	}
}

// spread puts each slot level with its neighbours, and then pushes apart those that overlap.
func spread(column []*slot, neighbours func(*slot) []*slot) {
	for _, s := range column {
		if others := neighbours(s); len(others) > 0 {
			s.y = 0
			for _, other := range others {
				s.y += other.y / float64(len(others))
			}
		}
	}
	slices.SortStableFunc(column, func(a, b *slot) int { return cmp.Compare(a.y, b.y) })
	pushed := 0.0
	for i := 1; i < len(column); i++ {
		above, s := column[i-1], column[i]
		if least := above.y + (above.height()+s.height())/2 + rowGap; s.y < least {
			pushed += least - s.y
			s.y = least
		}
	}
	for _, s := range column {
		s.y -= pushed / float64(len(column))
	}
}

func (s *slot) height() float64 {
	if s.node < 0 {
		return 0
	}
	return boxHeight
}
