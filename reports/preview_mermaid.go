package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
	"github.com/iac-advisor/iac-advisor/reports/internal/diagram"
)

// mermaidNodeBudget leaves room for the edges within the 50,000 characters that Mermaid draws.
const mermaidNodeBudget = 35_000

func previewMermaid(w io.Writer, result *analyze.Result, _ Options) error {
	all := clusters(result)
	shown, edges := fitMermaid(all)
	var chart strings.Builder
	chart.WriteString("flowchart RL\n")
	nodesLeft, edgesLeft := 0, 0
	for _, c := range all {
		var lines []string
		for _, n := range c.nodes {
			if shown[n.id] {
				lines = append(lines, n.mermaid())
			} else {
				nodesLeft++
			}
		}
		for _, edge := range c.edges {
			if edges[edge] {
				lines = append(lines, fmt.Sprintf("    %s --> %s\n", edge[0], edge[1]))
			} else {
				edgesLeft++
			}
		}
		if shown[c.id] {
			chart.WriteString(c.mermaid(strings.Join(lines, "")))
		}
	}
	if nodesLeft+edgesLeft > 0 {
		text := fmt.Sprintf("%s and %s are past the limits of Mermaid. The dot format has them all.", words.Count(nodesLeft, "more resource"), words.Count(edgesLeft, "more edge"))
		fmt.Fprintf(&chart, "  more[%s]\n", mermaidLabel(text))
	}
	for _, look := range actionLooks {
		fmt.Fprintf(&chart, "  classDef %s fill:%s,color:#111\n", look.action, actionFills[look.action])
	}
	_, err := io.WriteString(w, chart.String())
	return err
}

// fitMermaid chooses the clusters, nodes and edges to draw: first what is lost, then what changes.
func fitMermaid(all []cluster) (shown map[string]bool, edges map[[2]string]bool) {
	shown = map[string]bool{}
	budget := mermaidNodeBudget
	show := func(c cluster, id, text string) {
		if !shown[c.id] {
			text = c.mermaid(text)
		}
		if len(text) <= budget {
			budget -= len(text)
			shown[c.id], shown[id] = true, true
		}
	}
	ranks := map[string]int{}
	for rank := range rankOf(model.Same) + 1 {
		for _, c := range all {
			for _, n := range c.nodes {
				if rankOf(n.action) == rank {
					ranks[n.id] = rank
					show(c, n.id, n.mermaid())
				}
			}
		}
	}
	var drawable [][2]string
	for _, c := range all {
		if len(c.nodes) == 0 {
			show(c, c.id, "")
		}
		drawable = append(drawable, c.edges...)
	}
	drawable = slices.DeleteFunc(drawable, func(edge [2]string) bool { return !shown[edge[0]] || !shown[edge[1]] })
	slices.SortStableFunc(drawable, func(a, b [2]string) int {
		return cmp.Compare(min(ranks[a[0]], ranks[a[1]]), min(ranks[b[0]], ranks[b[1]]))
	})
	edges = map[[2]string]bool{}
	for _, edge := range drawable[:min(len(drawable), diagram.MermaidEdges)] {
		edges[edge] = true
	}
	return shown, edges
}

func rankOf(action model.Action) int {
	switch action {
	case model.Delete, model.Replace:
		return 0
	case model.Same:
		return 2
	}
	return 1
}

func (c cluster) mermaid(content string) string {
	return fmt.Sprintf("  subgraph %s[%s]\n%s  end\n", c.id, mermaidLabel(c.title), content)
}

func (n node) mermaid() string {
	return fmt.Sprintf("    %s[%s]:::%s\n", n.id, mermaidLabel(n.label), n.action)
}

func mermaidLabel(text string) string { return `"` + diagram.MermaidText(plain(text)) + `"` }
