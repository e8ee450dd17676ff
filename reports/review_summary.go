package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/policies/decision"
)

// shortCommit is how many digits of a commit's id the title shows.
const shortCommit = 10

func subtitle(repository toolchoice.Repository) string {
	text := repository.Name
	if len(repository.Paths) > 0 && !slices.Contains(repository.Paths, ".") {
		text += " (" + toolchoice.Series(repository.Paths) + ")"
	}
	if repository.Commit == "" {
		return text + ", with no git commit"
	}
	text += ", at commit " + repository.Commit[:shortCommit] + " of " + repository.Date
	if repository.Modified {
		text += ", with uncommitted changes"
	}
	return text
}

// recommendation is the first page, for a reader who will read no other.
func (r *review) recommendation() {
	summary := r.report.Summary
	r.lead(summary.Headline)
	r.paragraph(prose(summary.Estate))
	r.list(false, sentences(r.report.Notes[:min(len(r.report.Notes), maxPlaces)]))
	r.verdicts()

	r.heading(3, "Largest risks")
	var risks []phrase
	for _, risk := range summary.Risks {
		risks = append(risks, phrase{strong(risk.Title + "."), prose(" " + risk.Text)})
	}
	r.listOr("The scan found none.", risks)

	r.heading(3, "Next actions")
	var actions []phrase
	for _, action := range summary.Actions {
		item := phrase{prose(action.Text)}
		if action.Command != "" {
			item = append(item, listing("sh", action.Command))
		}
		actions = append(actions, item)
	}
	r.listOr("None. Review this again when the answers change.", actions)
	r.openQuestions()
}

// verdicts has a column for the size only if something would move.
func (r *review) verdicts() {
	header := []string{"Group", "Recommendation", "Why", "Size of the move"}
	if !slices.ContainsFunc(r.groups, func(g *toolchoice.Group) bool { return g.Work != "" }) {
		header = header[:len(header)-1]
	}
	var rows [][]phrase
	for _, group := range r.groups {
		work := phrase{aside("Nothing moves.")}
		if group.Work != "" {
			work = phrase{prose(group.Work)}
		}
		row := []phrase{r.nameAndExtent(group), verdict(group), {prose(group.Reason)}, work}
		rows = append(rows, row[:len(header)])
	}
	r.table(rows, header...)
}

func (r *review) nameAndExtent(group *toolchoice.Group) phrase {
	extent := []string{"not built yet"}
	if len(group.Projects) > 0 {
		extent = []string{toolchoice.Count(len(r.projectsOf(group)), "project"), toolchoice.Count(resourcesOf(group), "resource")}
	}
	return append(phrase{strong(group.Name), lineBreak()}, joined(extent, lineBreak(), aside)...)
}

func resourcesOf(group *toolchoice.Group) int {
	total := 0
	for _, owned := range group.Resources {
		total += owned
	}
	return total
}

func verdict(group *toolchoice.Group) phrase {
	class := decision.Split
	if advised := group.Advised(); len(advised) == 1 {
		class = advised[0]
	}
	text := phrase{badge(cmp.Or(group.Favours, group.Headline), class)}
	switch {
	case group.Favours != "":
		return append(text, lineBreak(), aside("a leaning only"))
	case len(group.Conflicts) > 0:
		return append(text, lineBreak(), aside("with a conflict to settle"))
	case len(group.Missing) > 0:
		return append(text, lineBreak(), aside("with questions still open"))
	}
	return text
}

func (r *review) openQuestions() {
	var items []phrase
	for _, question := range r.report.Questions {
		item := phrase{strong(question.Text)}
		if len(question.Groups) < len(r.groups) {
			item = append(item, aside(" (for "+toolchoice.Series(question.Groups)+")"))
		}
		for _, answer := range question.Answers {
			reply, _, _ := strings.Cut(answer.Meaning, ",")
			item = append(item, prose(" "+toolchoice.Sentence(reply+": "+answer.Leads)))
		}
		items = append(items, item)
	}
	if len(items) > 0 {
		r.heading(3, "Open questions, and where each answer leads")
		r.list(false, items)
	}
}

func (r *review) listOr(none string, items []phrase) {
	r.list(true, items)
	if len(items) == 0 {
		r.paragraph(prose(none))
	}
}
