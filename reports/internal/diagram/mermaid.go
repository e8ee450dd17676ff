package diagram

import (
	"fmt"
	"strings"
	"unicode"
)

// MermaidEdges is the most edges that Mermaid draws. It shows an error for a chart with more.
const MermaidEdges = 500

// Mermaid returns the diagram as a flowchart.
func (d *Diagram) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	if len(d.Columns) == 0 {
		d.writeNodes(&out, 0, "  ")
	}
	for column, caption := range d.Columns {
		var nodes strings.Builder
		d.writeNodes(&nodes, column, "    ")
		if nodes.Len() > 0 {
			fmt.Fprintf(&out, "  subgraph c%d [\"%s\"]\n%s  end\n", column, MermaidText(caption), nodes.String())
		}
	}
	if extra := len(d.Edges) - MermaidEdges; extra > 0 {
		fmt.Fprintf(&out, "  more[\"Edges past the limit of Mermaid, which are not drawn - %d\"]\n", extra)
	}
	for _, edge := range d.Edges[:min(len(d.Edges), MermaidEdges)] {
		arrow := "-->"
		if edge.Dashed {
			arrow = "-.->"
		} else if edge.Weight > 1 {
			arrow = "==>"
		}
		fmt.Fprintf(&out, "  n%d %s n%d\n", edge.From, arrow, edge.To)
	}
	return out.String()
}

func (d *Diagram) writeNodes(out *strings.Builder, column int, indent string) {
	for i, node := range d.Nodes {
		if node.Column != column {
			continue
		}
		label := MermaidText(node.Label)
		if node.Detail != "" {
			label += "<br>" + MermaidText(node.Detail)
		}
		fmt.Fprintf(out, "%sn%d[\"%s\"]\n", indent, i, label)
	}
}

// MermaidText writes as numbers all that Mermaid, or the HTML and Markdown in its labels, could read as syntax.
func MermaidText(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ._-/,()", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
