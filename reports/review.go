package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies/decision"
)

// ReviewFormats are the formats of the tool-choice report, by name. root is the repository's folder on disk.
var ReviewFormats = map[string]func(w io.Writer, report *toolchoice.Report, root string, options Options) error{
	"table": func(w io.Writer, report *toolchoice.Report, root string, options Options) error {
		t := newTerminal(w, root, options)
		r := newReview(report, t.path)
		if options.Verbose {
			r.withAppendix()
		} else {
			r.paragraph(prose("Add "), code("--verbose"), prose(" for the appendix: every project, and the shapes, findings, gaps and links."))
		}
		t.document(&r.document)
		return t.Flush()
	},
	"json": func(w io.Writer, report *toolchoice.Report, _ string, _ Options) error { return writeJSON(w, report) },
	"markdown": func(w io.Writer, report *toolchoice.Report, _ string, _ Options) error {
		return newReview(report, plain).withAppendix().writeMarkdown(w)
	},
	"html": func(w io.Writer, report *toolchoice.Report, _ string, _ Options) error {
		return newReview(report, plain).withAppendix().writeHTML(w)
	},
}

// A review is the tool-choice report as a document.
type review struct {
	document
	report *toolchoice.Report
	groups []*toolchoice.Group
	// path spells a file's name for the reader.
	path func(string) string
}

func newReview(report *toolchoice.Report, path func(string) string) *review {
	r := &review{document{Title: "Infrastructure tool review", Subtitle: subtitle(report.Repository)}, report, report.Shown(), path}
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
	return r
}

func (r *review) withAppendix() *review {
	r.heading(2, "Appendix")
	r.appendix()
	return r
}

func (r *review) spike() {
	header := []string{"Compared on"}
	rows := [][]phrase{{{strong("Lines of code")}}, {{strong("Replacement")}}, {{strong("Secrets")}}, {{strong("Drift")}}}
	for _, candidate := range r.report.Spike {
		header = append(header, candidate.ToolName)
		for i, measure := range []toolchoice.Measure{candidate.Lines, candidate.Replacement, candidate.Secrets, candidate.Drift} {
			here := aside("Not measured.")
			if candidate.Measured {
				here = strong(measure.Here)
			}
			rows[i] = append(rows[i], phrase{prose(measure.Behaviour), lineBreak(), here})
		}
	}
	r.paragraph(prose("How each candidate behaves, and under that what the scan measured here. The projects do different jobs, so lines are a rough guide. " +
		"A tool that was not measured has a one-hour trial, here if it is recommended and otherwise in the appendix."))
	r.table(rows, header...)
	for _, candidate := range r.report.Spike {
		if !candidate.Measured && r.advises(candidate.Tool) {
			r.trial(candidate)
		}
	}
}

func (r *review) advises(tool model.Tool) bool {
	return slices.ContainsFunc(r.groups, func(g *toolchoice.Group) bool { return slices.Contains(g.Tools, tool) })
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
		text := "No recommendation moves a resource from one tool to another."
		if len(r.report.Questions) > 0 {
			text += " If the answers to the open questions lead to a move, its steps will stand here."
		}
		r.paragraph(prose(text))
		return
	}
	r.paragraph(prose("An offline check cannot prove that a step changes nothing. The commands of the real tools below can, "+
		"with credentials, and each must pass before the old state forgets. "), code("NEW"), prose(" stands for the new project's folder."))
	for _, group := range r.groups {
		for _, move := range group.Moves() {
			r.move(group, move)
		}
	}
}

func (r *review) move(group *toolchoice.Group, move toolchoice.Move) {
	title := fmt.Sprintf("%s: from %s to %s", group.Name, group.Title(move.From), group.Title(move.To))
	if move.To == decision.Ansible {
		title = group.Name + ": Ansible inside the servers"
	}
	r.heading(3, title)
	size := phrase{strong(move.Work)}
	if len(move.Projects) > 1 {
		names := joined(move.Projects, prose(", "), func(name string) span { return prose(r.report.Facts.Short(name)) })
		size = slices.Concat(size, phrase{prose(" One project at a time, in this order: ")}, names, phrase{prose(".")})
	}
	r.paragraph(size...)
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

func withCommands(text phrase, commands []string) phrase {
	if len(commands) == 0 {
		return text
	}
	return append(text, listing("sh", strings.Join(commands, "\n")))
}

func sentences(texts []string) []phrase {
	var items []phrase
	for _, text := range texts {
		items = append(items, phrase{prose(text)})
	}
	return items
}

func number(n int) phrase { return phrase{prose(toolchoice.Number(n))} }
