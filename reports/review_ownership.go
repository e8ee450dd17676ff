package reports

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies/decision"
	"github.com/iac-advisor/iac-advisor/reports/internal/diagram"
)

func (r *review) ownership() {
	r.paragraph(prose("An estate may mix tools, but each resource has exactly one owner."))
	var rows [][]phrase
	for _, group := range r.groups {
		rows = append(rows, []phrase{{strong(group.Name)}, ownersBefore(group), ownersAfter(group)})
	}
	r.table(rows, "Group", "Before", "After")
	if slices.ContainsFunc(r.groups, func(g *toolchoice.Group) bool { return !g.Keep && g.Favours == "" }) {
		r.diagram(ownershipDiagram(r.groups))
	}
	var ungrouped []string
	for _, p := range r.report.Facts.Projects {
		if !p.Reusable && slices.Contains(r.report.Ownership.Ungrouped, p.ProjectRef) {
			ungrouped = append(ungrouped, r.report.Facts.Short(p.Path))
		}
	}
	if len(ungrouped) > 0 {
		r.paragraph(prose("In no group, and so left as they are: " + toolchoice.Series(ungrouped) + "."))
	}
	r.links()
}

func ownersBefore(group *toolchoice.Group) phrase {
	if len(group.Current) == 0 {
		return phrase{aside("nothing")}
	}
	return joined(group.Current, lineBreak(), func(tool model.Tool) span {
		return prose(group.Title(tool) + ", " + toolchoice.Count(group.Resources[tool], "resource"))
	})
}

func ownersAfter(group *toolchoice.Group) phrase {
	switch {
	case group.Favours != "":
		return phrase{aside("no change until it is decided")}
	case group.Keep:
		return phrase{prose("the same")}
	}
	return joined(owners(group), lineBreak(), func(tool model.Tool) span { return prose(group.Title(tool) + ", " + share(group, tool)) })
}

// owners include a tool that keeps a minority of the group after a move.
func owners(group *toolchoice.Group) []model.Tool {
	if group.Favours != "" {
		return group.Current
	}
	tools := slices.Clone(group.Tools)
	for _, move := range group.Moves() {
		if move.Size.Staying > 0 && !slices.Contains(tools, move.From) {
			tools = append(tools, move.From)
		}
	}
	return tools
}

// share says what a tool owns of a group after its moves.
func share(group *toolchoice.Group, tool model.Tool) string {
	if i := slices.IndexFunc(group.Cut, func(side decision.Part) bool { return side.Tool == tool }); i >= 0 {
		return "for " + group.Cut[i].Part
	}
	if len(group.Current) == 0 {
		return "all of it"
	}
	owned := 0
	if slices.Contains(group.Tools, tool) {
		owned = group.Resources[tool]
	}
	for _, move := range group.Moves() {
		switch tool {
		case move.To:
			owned += move.Size.Resources
		case move.From:
			owned = move.Size.Staying
		}
	}
	return toolchoice.Count(owned, "resource")
}

func ownershipDiagram(groups []*toolchoice.Group) *diagram.Diagram {
	drawn := &diagram.Diagram{Title: "Which tool owns each group. A dashed arrow leads to a new owner.", Columns: []string{"Before", "Group", "After"}}
	for _, group := range groups {
		toolNode := func(tool model.Tool, column int) int {
			return drawn.AddOnce(diagram.Node{Label: group.Title(tool), Class: string(tool), Column: column})
		}
		detail := "nothing yet"
		if len(group.Current) > 0 {
			detail = toolchoice.Count(resourcesOf(group), "resource")
		}
		node := drawn.Add(diagram.Node{Label: plain(group.Name), Detail: detail, Column: 1})
		for _, tool := range group.Current {
			drawn.Edges = append(drawn.Edges, diagram.Edge{From: toolNode(tool, 0), To: node})
		}
		for _, tool := range owners(group) {
			drawn.Edges = append(drawn.Edges, diagram.Edge{From: node, To: toolNode(tool, 2), Dashed: !slices.Contains(group.Current, tool)})
		}
	}
	return drawn
}
