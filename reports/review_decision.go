package reports

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/policies/decision"
)

func (r *review) decision() {
	r.paragraph(prose("The three tools run the same engine, so syntax decides nothing. What decides is who makes changes, and when the engine runs."))
	for _, group := range r.report.Groups {
		r.heading(3, group.Name+": "+group.Headline)
		r.paragraph(r.provenance(group)...)
		r.table(appliedRows(group), "Row", "Because", "Facts")
		var points []phrase
		for _, side := range group.Cut {
			points = append(points, phrase{strong("The cut:"), prose(" " + toolchoice.Title(side.Tool) + " takes " + side.Part + ".")})
		}
		for _, conflict := range group.Conflicts {
			points = append(points, phrase{
				strong("Conflict:"), prose(" "), code(conflict.ID),
				prose(fmt.Sprintf(" needs %s. To get it, %s. The closest meanwhile: %s.", toolchoice.Title(conflict.Tool), conflict.Change, conflict.Meanwhile)),
			})
		}
		r.list(false, append(points, wouldChange(group)...))
	}
}

func (r *review) provenance(group *toolchoice.Group) phrase {
	text := phrase{prose("No project holds it today.")}
	if len(group.Projects) > 0 {
		first := group.Projects[:min(len(group.Projects), maxPlaces)]
		text = append(phrase{prose("Scanned: ")}, joined(first, prose(", "), func(p toolchoice.ProjectRef) span { return r.file(p.Path) })...)
		if rest := len(group.Projects) - len(first); rest > 0 {
			text = append(text, prose(fmt.Sprintf(" and %d more", rest)))
		}
		text = append(text, prose("."))
	}
	if group.Location.File != "" {
		text = append(text, prose(" Answered: "), r.place(group.Location), prose("."))
	}
	if len(group.Missing) > 0 {
		text = append(append(append(text, prose(" Missing: ")), joined(group.Missing, prose(", "), code)...), prose("."))
	}
	return text
}

func appliedRows(group *toolchoice.Group) [][]phrase {
	var rows [][]phrase
	add := func(effect string, applied []decision.Row) {
		for _, row := range applied {
			facts := joined(row.Facts, lineBreak(), func(key string) span { return code(key + ": " + factValue(group.Fact(key))) })
			rows = append(rows, []phrase{
				{prose(effect + " " + toolchoice.Title(row.Tool)), lineBreak(), aside(row.ID)}, {prose(toolchoice.Sentence(row.Reason))}, facts,
			})
		}
	}
	add("Rules out", group.RuledOut)
	add("Points to", group.Signals)
	add("Caveat on", group.Caveats)
	return rows
}

// wouldChange has an item for each other verdict, with the single answers that would give it.
func wouldChange(group *toolchoice.Group) []phrase {
	var items []phrase
	itemOf := map[string]int{}
	// Every group would be Ansible's if it were inside servers, so that says least.
	changes := slices.Clone(group.WouldChange)
	if i := slices.IndexFunc(changes, func(c decision.Change) bool { return c.Recommendation == decision.Ansible }); i >= 0 {
		changes = append(slices.Delete(changes, i, i+1), group.WouldChange[i])
	}
	for _, change := range changes {
		outcome := toolchoice.Titles(change.Tools)
		switch change.Recommendation {
		case decision.Undecided:
			outcome = "undecided"
		case decision.Split:
			outcome = "a split between " + outcome
		}
		answer := code(fmt.Sprintf("%s: %v", change.Key, change.Value))
		if i, listed := itemOf[outcome]; listed {
			items[i] = append(items[i], prose(" or "), answer)
			continue
		}
		itemOf[outcome] = len(items)
		items = append(items, phrase{prose("It would be "), strong(outcome), prose(" with "), answer})
	}
	if len(items) == 0 {
		return []phrase{{prose("No single answer would change this.")}}
	}
	return items
}
