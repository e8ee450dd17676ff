package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A cluster is one environment in a drawing. Its ids are ours, so users' text is only ever a label.
type cluster struct {
	id, title string
	nodes     []node
	// edges lead from a resource to what it depends on.
	edges [][2]string
}

type node struct {
	id, label string
	action    model.Action
}

var actionFills = map[model.Action]string{
	model.Create: "#d4f4d7", model.Import: "#d6eaff", model.Update: "#fff3c4", model.Replace: "#ffd8b0",
	model.Delete: "#ffcfcf", model.Move: "#d6eaff", model.Forget: "#e8d9f7", model.Same: "#f2f2f2",
}

func clusters(result *analyze.Result) []cluster {
	var all []cluster
	for _, project := range result.Projects {
		for _, environment := range project.Environments {
			c := cluster{id: fmt.Sprintf("e%d", len(all)), title: environmentTitle(project.Path, project, environment)}
			if environment.Status != model.Checked {
				c.title += ": " + string(environment.Status)
			}
			ids := map[string]string{}
			for i, step := range environment.Steps {
				address := step.Resource().Address
				ids[address] = fmt.Sprintf("%sr%d", c.id, i)
				c.nodes = append(c.nodes, node{ids[address], fmt.Sprintf("%s (%s)", model.WithoutStack(address), step.Action), step.Action})
			}
			for i, step := range environment.Steps {
				for _, dependency := range step.Resource().AllDependencies() {
					if id := ids[dependency]; id != "" {
						c.edges = append(c.edges, [2]string{c.nodes[i].id, id})
					}
				}
			}
			all = append(all, c)
		}
	}
	return all
}

func previewDOT(w io.Writer, result *analyze.Result, _ Options) error {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	quote := func(text string) string { return `"` + escape.Replace(plain(text)) + `"` }
	var dot strings.Builder
	dot.WriteString("digraph plan {\n  rankdir=RL;\n  node [shape=box, style=\"rounded,filled\"];\n")
	for _, c := range clusters(result) {
		fmt.Fprintf(&dot, "  subgraph cluster_%s {\n    label=%s;\n", c.id, quote(c.title))
		for _, n := range c.nodes {
			fmt.Fprintf(&dot, "    %s [label=%s, fillcolor=%q];\n", n.id, quote(n.label), actionFills[n.action])
		}
		for _, edge := range c.edges {
			fmt.Fprintf(&dot, "    %s -> %s;\n", edge[0], edge[1])
		}
		dot.WriteString("  }\n")
	}
	_, err := io.WriteString(w, dot.String()+"}\n")
	return err
}
