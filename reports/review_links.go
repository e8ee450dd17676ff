package reports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/reports/internal/diagram"
)

// A diagram has a box for each linked project up to maxDrawn. Past that, it has one for each group,
// and one for each of the maxMostRead projects that most others read.
const (
	maxDrawn    = 8
	maxMostRead = 7
)

// An upstream is a project whose outputs others read.
type upstream struct {
	project toolchoice.ProjectRef
	readers []toolchoice.ProjectRef
}

// upstreams lists the most read first.
func upstreams(links []toolchoice.Link) []upstream {
	var all []upstream
	for _, link := range links {
		if link.To == nil {
			continue
		}
		i := slices.IndexFunc(all, func(u upstream) bool { return u.project == *link.To })
		if i < 0 {
			all = append(all, upstream{*link.To, []toolchoice.ProjectRef{link.From}})
		} else if !slices.Contains(all[i].readers, link.From) {
			all[i].readers = append(all[i].readers, link.From)
		}
	}
	slices.SortStableFunc(all, func(a, b upstream) int { return cmp.Compare(len(b.readers), len(a.readers)) })
	return all
}

func (r *review) unmatchedLinks() []toolchoice.Link {
	return slices.DeleteFunc(slices.Clone(r.report.Ownership.Links), func(link toolchoice.Link) bool { return link.To != nil })
}

func (r *review) links() {
	r.heading(3, "Links between projects")
	read := upstreams(r.report.Ownership.Links)
	text := "The scan found no project that reads the outputs of another."
	if len(read) > 0 {
		text = fmt.Sprintf("The outputs of %s are read by %s.", r.report.Facts.Short(read[0].project.Path), toolchoice.Count(len(read[0].readers), "project"))
	}
	if len(read) > 1 {
		text += fmt.Sprintf(" That is the most of the %d projects that others read.", len(read))
	}
	if unmatched := len(r.unmatchedLinks()); unmatched > 0 {
		text += " The scan could not tell which project is at the other end of " + toolchoice.Count(unmatched, "link") + "."
	}
	r.paragraph(prose(text))
	if len(read) == 0 {
		return
	}
	drawn := r.projectDiagram(read)
	if len(drawn.Nodes) > maxDrawn {
		drawn = r.groupDiagram(read)
	}
	r.diagram(drawn)
}

func (r *review) projectNode(project toolchoice.ProjectRef) diagram.Node {
	return diagram.Node{Label: plain(r.report.Facts.Short(project.Path)), Detail: plain(r.groupOf(project)), Class: string(project.Tool)}
}

func (r *review) groupOf(project toolchoice.ProjectRef) string {
	for _, group := range r.groups {
		if slices.Contains(group.Projects, project) {
			return group.Name
		}
	}
	return "No group"
}

func (r *review) projectDiagram(read []upstream) *diagram.Diagram {
	drawn := &diagram.Diagram{Title: "Each arrow leads from a project to one whose outputs it reads."}
	for _, u := range read {
		for _, reader := range u.readers {
			drawn.Edges = append(drawn.Edges, diagram.Edge{From: drawn.AddOnce(r.projectNode(reader)), To: drawn.AddOnce(r.projectNode(u.project))})
		}
	}
	return drawn
}

func (r *review) groupDiagram(read []upstream) *diagram.Diagram {
	drawn := &diagram.Diagram{
		Title:   "Which groups read the outputs of which projects. A thicker arrow stands for more readers.",
		Columns: []string{"Readers", "What they read"},
	}
	readers := map[string]map[toolchoice.ProjectRef]bool{}
	for _, u := range read {
		for _, reader := range u.readers {
			group := r.groupOf(reader)
			if readers[group] == nil {
				readers[group] = map[toolchoice.ProjectRef]bool{}
			}
			readers[group][reader] = true
		}
	}
	for i, u := range read {
		node := r.projectNode(u.project)
		node.Detail = "read by " + toolchoice.Count(len(u.readers), "project")
		if i >= maxMostRead && len(read) > maxMostRead+1 {
			node = diagram.Node{Label: toolchoice.Count(len(read)-maxMostRead, "other project"), Detail: "see the appendix"}
		}
		node.Column = 1
		to := drawn.AddOnce(node)
		for _, reader := range u.readers {
			group := r.groupOf(reader)
			drawn.Strengthen(drawn.AddOnce(diagram.Node{Label: plain(group), Detail: toolchoice.Count(len(readers[group]), "project")}), to)
		}
	}
	return drawn
}
