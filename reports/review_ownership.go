package reports

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
	"github.com/iac-advisor/iac-advisor/policies/decision"
	"github.com/iac-advisor/iac-advisor/reports/internal/diagram"
)

const unnamedTarget = "named at run time"

func (r *review) ownership() {
	r.paragraph(prose("An estate may mix tools, but each resource has exactly one owner."))
	var rows [][]phrase
	for _, group := range r.report.Groups {
		today := joined(group.Current, lineBreak(), func(tool model.Tool) span {
			return prose(tool.Title() + ", " + words.Count(group.Resources[tool], "resource"))
		})
		if len(today) == 0 {
			today = toolNames(nil)
		}
		rows = append(rows, []phrase{
			{strong(group.Name)}, today, joined(owners(group), prose(" "), func(tool model.Tool) span { return badge(toolchoice.Title(tool), tool) }),
		})
	}
	r.table(rows, "Group", "Before", "After")
	if len(rows) > 0 {
		r.diagram(ownershipDiagram(r.report.Groups))
	}
	if ungrouped := r.report.Ownership.Ungrouped; len(ungrouped) > 0 {
		paths := joined(ungrouped, prose(", "), func(p toolchoice.ProjectRef) span { return r.file(p.Path) })
		r.paragraph(append(phrase{prose("In no group, and so left as they are: ")}, paths...)...)
	}
	r.links()
}

func owners(group *toolchoice.Group) []model.Tool {
	if group.Recommendation == decision.Undecided {
		return []model.Tool{decision.Undecided}
	}
	return group.Tools
}

func ownershipDiagram(groups []*toolchoice.Group) *diagram.Diagram {
	drawn := &diagram.Diagram{Title: "Which tool owns each group, before and after", Columns: []string{"Before", "Group", "After"}}
	toolNode := func(tool model.Tool, column int) int {
		return drawn.AddOnce(diagram.Node{Label: toolchoice.Title(tool), Class: string(tool), Column: column})
	}
	for _, group := range groups {
		detail := "nothing yet"
		if len(group.Current) > 0 {
			total := 0
			for _, owned := range group.Resources {
				total += owned
			}
			detail = words.Count(total, "resource")
		}
		node := drawn.Add(diagram.Node{Label: plain(group.Name), Detail: detail, Column: 1})
		for _, tool := range group.Current {
			drawn.Edges = append(drawn.Edges, diagram.Edge{From: toolNode(tool, 0), To: node})
		}
		for _, tool := range owners(group) {
			edge := diagram.Edge{From: node, To: toolNode(tool, 2), Dashed: !slices.Contains(group.Current, tool)}
			switch {
			case tool == decision.Undecided || !edge.Dashed:
			case len(group.Current) == 0:
				edge.Label = "starts"
			default:
				edge.Label = "moves"
			}
			drawn.Edges = append(drawn.Edges, edge)
		}
	}
	return drawn
}

func (r *review) links() {
	r.heading(3, "Links between projects")
	links := r.report.Ownership.Links
	var rows [][]phrase
	for _, link := range links {
		target := phrase{code(link.Target), aside(" (no match in the scan)")}
		if link.To != nil {
			target = phrase{r.file(link.To.Path)}
		} else if link.Target == "" {
			target = phrase{aside(unnamedTarget)}
		}
		rows = append(rows, []phrase{{r.file(link.From.Path)}, target, {prose(linkWords(link))}, {r.place(link.Location)}})
	}
	if len(links) > 0 {
		r.diagram(r.linkDiagram(links[:min(len(links), maxRows)]))
	}
	r.firstRows("No evaluated project reads another's state or stack.", rows, "Project", "Reads", "Through", "At")
}

func (r *review) linkDiagram(links []toolchoice.Link) *diagram.Diagram {
	drawn := &diagram.Diagram{Title: "Each arrow leads from a project to the outputs that it reads"}
	place := func(project *toolchoice.ProjectRef, outside string) int {
		if project == nil && outside == "" {
			return drawn.Add(diagram.Node{Label: unnamedTarget})
		}
		node := diagram.Node{Label: plain(outside), Detail: "no match in the scan"}
		if project != nil {
			node = diagram.Node{Label: plain(r.path(project.Path)), Detail: project.Tool.Title(), Class: string(project.Tool)}
		}
		return drawn.AddOnce(node)
	}
	for _, link := range links {
		edge := diagram.Edge{From: place(&link.From, ""), To: place(link.To, link.Target), Label: linkWords(link), Dashed: link.To == nil}
		drawn.Edges = append(drawn.Edges, edge)
	}
	return drawn
}

func linkWords(link toolchoice.Link) string {
	return strings.ReplaceAll(string(link.Kind), "-", " ")
}
