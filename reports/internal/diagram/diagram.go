// Package diagram draws a directed graph from left to right, as Mermaid or as shapes for an SVG.
package diagram

import "slices"

// A Diagram is a graph whose text holds no control characters.
type Diagram struct {
	Title string
	// Columns are the captions of fixed columns. With none, the edges decide each node's column.
	Columns []string
	Nodes   []Node
	Edges   []Edge
}

// A Node is a box.
type Node struct {
	Label  string
	Detail string
	// Class picks the colour.
	Class string
	// Column is an index into Diagram.Columns.
	Column int
}

// An Edge is an arrow between two indexes into Diagram.Nodes.
type Edge struct {
	From, To int
	Dashed   bool
	// Weight is how many links the arrow stands for, if it was strengthened.
	Weight int
}

// Strengthen adds one to the weight of the edge between two nodes, which it adds if there is none.
func (d *Diagram) Strengthen(from, to int) {
	index := slices.IndexFunc(d.Edges, func(edge Edge) bool { return edge.From == from && edge.To == to })
	if index < 0 {
		d.Edges = append(d.Edges, Edge{From: from, To: to, Weight: 1})
		return
	}
	d.Edges[index].Weight++
}

// AddOnce is Add for a node that the diagram may have already.
func (d *Diagram) AddOnce(node Node) int {
	if index := slices.Index(d.Nodes, node); index >= 0 {
		return index
	}
	return d.Add(node)
}

// Add appends a node and returns its index.
func (d *Diagram) Add(node Node) int {
	d.Nodes = append(d.Nodes, node)
	return len(d.Nodes) - 1
}
