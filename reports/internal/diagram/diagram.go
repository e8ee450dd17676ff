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
	Label    string
	Dashed   bool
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
