package reports

import (
	"fmt"
	"io"
	"strconv"

	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// maxRows is how many findings, gaps or shapes a review lists. Its JSON has them all.
const maxRows = 40

// ReviewFormats are the formats of the tool-choice report, by name. root is the repository's folder on disk.
var ReviewFormats = map[string]func(w io.Writer, report *toolchoice.Report, root string, options Options) error{
	"table": func(w io.Writer, report *toolchoice.Report, root string, options Options) error {
		t := newTerminal(w, root, options)
		t.document(newReview(report, t.path))
		return t.Flush()
	},
	"json": func(w io.Writer, report *toolchoice.Report, _ string, _ Options) error { return writeJSON(w, report) },
	"markdown": func(w io.Writer, report *toolchoice.Report, _ string, _ Options) error {
		return newReview(report, plain).writeMarkdown(w)
	},
	"html": func(w io.Writer, report *toolchoice.Report, _ string, _ Options) error {
		return newReview(report, plain).writeHTML(w)
	},
}

// A review is the tool-choice report as a document.
type review struct {
	document
	report *toolchoice.Report
	// path spells a file's name for the reader.
	path func(string) string
}

func newReview(report *toolchoice.Report, path func(string) string) *document {
	r := &review{document{Title: "Infrastructure tool review"}, report, path}
	r.introduction()
	sections := []struct {
		title string
		write func()
	}{
		{"Recommendation", r.recommendation}, {"Facts", r.facts}, {"Decision", r.decision}, {"Spike", r.spike},
		{"Ownership", r.ownership}, {"Migration", r.migration}, {"Risks", r.risks},
	}
	for i, section := range sections {
		r.heading(2, fmt.Sprintf("%d. %s", i+1, section.title))
		section.write()
	}
	return &r.document
}

func (r *review) introduction() {
	resources, incomplete := 0, 0
	for _, project := range r.report.Facts.Projects {
		resources += project.Resources
		if project.Status != model.Checked {
			incomplete++
		}
	}
	text := fmt.Sprintf("The scan found %s, with %s in the environments that it evaluated.",
		words.Count(len(r.report.Facts.Projects), "project"), words.Count(resources, "resource"))
	if incomplete > 0 {
		text += fmt.Sprintf(" It could not evaluate all of %s, so the counts may be low: the facts say what was left out.", words.Count(incomplete, "project"))
	}
	r.paragraph(prose(text + " There are no scores: each conclusion names the facts behind it."))
	r.list(false, sentences(r.report.Notes))
}

func (r *review) recommendation() {
	var rows [][]phrase
	for _, group := range r.report.Groups {
		rows = append(rows, []phrase{
			{strong(group.Name)}, toolNames(group.Current), {badge(group.Headline, group.Recommendation)}, {prose(group.Reason)},
		})
	}
	r.table(rows, "Group", "Today", "Recommendation", "Why")
}

func (r *review) spike() {
	header := []string{"Compared on"}
	rows := [][]phrase{{{strong("Lines of code")}}, {{strong("Replacement")}}, {{strong("Secrets")}}, {{strong("Drift")}}}
	for _, candidate := range r.report.Spike {
		header = append(header, toolchoice.Title(candidate.Tool))
		for i, measure := range []toolchoice.Measure{candidate.Lines, candidate.Replacement, candidate.Secrets, candidate.Drift} {
			here := aside("Not measured: see the trial.")
			if candidate.Measured {
				here = strong(measure.Here)
			}
			rows[i] = append(rows[i], phrase{prose(measure.Behaviour), lineBreak(), here})
		}
	}
	r.paragraph(prose("How each candidate behaves, and under that what the scan measured here. The projects do different jobs, so lines are a rough guide."))
	r.table(rows, header...)
	for _, candidate := range r.report.Spike {
		if !candidate.Measured {
			r.trial(candidate)
		}
	}
}

func (r *review) trial(candidate toolchoice.Candidate) {
	r.heading(3, "A one-hour trial of "+toolchoice.Title(candidate.Tool))
	var items []phrase
	for _, step := range candidate.Trial {
		item := phrase{prose(step.Action)}
		if step.Record != "" {
			item = append(item, prose(" Record "+step.Record+"."))
		}
		items = append(items, withCommands(item, step.Commands))
	}
	r.list(true, items)
}

func (r *review) migration() {
	if len(r.report.Migration) == 0 {
		r.paragraph(prose("No recommendation moves a resource from one tool to another."))
		return
	}
	r.paragraph(prose("An offline check cannot prove that a step changes nothing. The commands of the real tools below can, "+
		"with credentials, and each must pass before the old state forgets. "), code("NEW"), prose(" stands for the new project's folder."))
	for _, move := range r.report.Migration {
		r.heading(3, fmt.Sprintf("%s: from %s to %s", move.Group, toolchoice.Title(move.From), toolchoice.Title(move.To)))
		if len(move.Projects) > 1 {
			r.paragraph(append(phrase{prose("One project at a time, in this order: ")}, joined(move.Projects, prose(", "), r.file)...)...)
		}
		r.list(false, sentences(move.Cautions))
		var items []phrase
		for _, step := range move.Steps {
			item := withCommands(phrase{prose(step.Action)}, step.Commands)
			if len(step.Commands) == 0 {
				item = append(item, lineBreak())
			}
			items = append(items, append(item, strong("Check:"), prose(" "+step.Check.Expect+"."), listing("sh", step.Check.Command)))
		}
		r.list(true, items)
	}
}

func (r *review) risks() {
	levels := map[toolchoice.RiskLevel]string{toolchoice.NotFound: "not found", toolchoice.Possible: "possible", toolchoice.Present: "present"}
	var rows [][]phrase
	for _, risk := range r.report.Risks {
		rows = append(rows, []phrase{{strong(risk.Title)}, {badge(levels[risk.Level], risk.Level)}, joined(risk.Details, lineBreak(), prose)})
	}
	r.table(rows, "Risk", "Here", "What to know")
}

// tableOr writes a sentence in place of a table with no rows.
func (r *review) tableOr(none string, rows [][]phrase, header ...string) {
	r.table(rows, header...)
	if len(rows) == 0 {
		r.paragraph(prose(none))
	}
}

func (r *review) file(name string) span { return code(r.path(name)) }

func (r *review) place(at model.Location) span {
	if at.File == "" {
		return prose("")
	}
	return code(model.Location{File: r.path(at.File), Line: at.Line}.String())
}

// firstRows writes a table of at most maxRows rows, and says where the rest is.
func (r *review) firstRows(none string, rows [][]phrase, header ...string) {
	r.tableOr(none, rows[:min(len(rows), maxRows)], header...)
	if len(rows) > maxRows {
		r.paragraph(prose(fmt.Sprintf("And %d more, which ", len(rows)-maxRows)), code("--format json"), prose(" lists."))
	}
}

func withCommands(text phrase, commands []string) phrase {
	for _, line := range commands {
		text = append(text, listing("sh", line))
	}
	return text
}

func sentences(texts []string) []phrase {
	var items []phrase
	for _, text := range texts {
		items = append(items, phrase{prose(text)})
	}
	return items
}

func toolNames(tools []model.Tool) phrase {
	if len(tools) == 0 {
		return phrase{aside("nothing")}
	}
	return phrase{prose(toolchoice.Titles(tools))}
}

func number(n int) phrase { return phrase{prose(strconv.Itoa(n))} }
