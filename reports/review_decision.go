package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies/decision"
)

func (r *review) decision() {
	r.paragraph(prose("The tools do the same job, so syntax decides nothing. What decides is who makes changes, and when the tool runs. " +
		"There are no scores: each conclusion names the answers and the scanned facts behind it."))
	for _, group := range r.groups {
		title := group.Name + ": " + group.Headline
		if group.Favours != "" {
			title += ", leaning to " + strings.ToLower(group.Favours[:1]) + group.Favours[1:]
		}
		r.heading(3, title)
		r.tableOr("No answer and no scanned fact points to a tool, or rules one out.", slices.Concat(r.appliedRows(group), r.evidenceRows(group)), "Effect", "Because", "Rests on")
		var points []phrase
		if len(group.Cut) > 0 {
			sides := joined(group.Cut, prose(" "), func(side decision.Part) span { return prose(group.Title(side.Tool) + " takes " + side.Part + ".") })
			points = append(points, append(phrase{strong("The cut:"), prose(" ")}, sides...))
		}
		for _, conflict := range group.Conflicts {
			text := fmt.Sprintf(" to use %s for %s, %s. The closest meanwhile: %s.", group.Title(conflict.Tool), conflict.Part, conflict.Change, conflict.Meanwhile)
			points = append(points, phrase{strong("Conflict:"), prose(text)})
		}
		r.list(false, append(points, wouldChange(group)...))
	}
}

func (r *review) appliedRows(group *toolchoice.Group) [][]phrase {
	var rows [][]phrase
	add := func(effect string, applied []decision.Row) {
		for _, row := range applied {
			rows = append(rows, []phrase{{strong(effect + " " + group.Title(row.Tool))}, {prose(toolchoice.Sentence(row.Reason))}, r.sources(group, row.Facts)})
		}
	}
	add("Points to", group.Signals)
	add("Rules out", group.RuledOut)
	add("Caveat on", slices.DeleteFunc(slices.Clone(group.Caveats), func(row decision.Row) bool { return !slices.Contains(group.Advised(), row.Tool) }))
	if group.Fact("cluster").Value == true && !slices.Contains(group.Tools, model.Crossplane) {
		add("Limits", []decision.Row{{Tool: model.Crossplane, Reason: "a control plane cannot build the cluster that it runs on", Facts: []string{"cluster"}}})
	}
	return rows
}

// sources says where a row's facts come from. Several answers share the group's place.
func (r *review) sources(group *toolchoice.Group, keys []string) phrase {
	var text phrase
	var answered []toolchoice.Fact
	for _, key := range keys {
		if fact := group.Fact(key); fact.Source == toolchoice.Answered {
			answered = append(answered, fact)
		} else {
			text = append(text, lineBreak(), aside("Scanned: "+fact.Text), lineBreak(), r.place(fact.Location))
		}
	}
	if len(answered) == 1 {
		text = append(text, lineBreak(), aside("Answered "), r.place(answered[0].Location))
	} else if len(answered) > 1 {
		text = append(text, lineBreak(), aside("Answered "), r.place(group.Location))
	}
	return text[1:]
}

// evidenceRows are what the scan found that bears on a question which is still open.
func (r *review) evidenceRows(group *toolchoice.Group) [][]phrase {
	var rows [][]phrase
	for _, found := range group.Evidence {
		if !slices.Contains(group.Missing, found.Key) {
			continue
		}
		effect := "Evidence"
		text := toolchoice.Sentence(found.Found + ", which suggests that " + toolchoice.Statement(found.Key, found.Value))
		if !found.Typical {
			effect = "Weak evidence"
			text += " It covers less than half of the group."
		}
		rows = append(rows, []phrase{{strong(effect)}, {prose(text)}, {aside("Scanned "), r.place(found.Location)}})
	}
	return rows
}

// wouldChange has an item for each other verdict, with the single answers that would give it. It leaves
// out Ansible, which any group would get for work inside servers.
func wouldChange(group *toolchoice.Group) []phrase {
	var items []phrase
	itemOf := map[string]int{}
	for _, change := range group.WouldChange {
		if change.Recommendation == decision.Undecided || slices.Contains(change.Tools, decision.Ansible) || group.Favours != "" {
			continue
		}
		outcome, statement := group.Outcome(change.Tools), toolchoice.Statement(change.Key, change.Value)
		if i, listed := itemOf[outcome]; listed {
			items[i] = slices.Insert(items[i], len(items[i])-1, prose("; or "+statement))
			continue
		}
		itemOf[outcome] = len(items)
		items = append(items, phrase{prose("One other answer would make it "), strong(outcome), prose(": " + statement), prose(".")})
	}
	return items
}
