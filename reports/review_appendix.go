package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// maxRows is how many shapes, rules or links a table lists. The JSON has them all.
const maxRows = 12

func (r *review) appendix() {
	r.projects()
	r.shapes()
	r.workarounds()
	r.findings()
	r.gaps()
	r.linkTables()
	for _, candidate := range r.report.Spike {
		if !candidate.Measured && !r.advises(candidate.Tool) {
			r.trial(candidate)
		}
	}
	if notes := r.report.Notes; len(notes) > maxPlaces {
		r.heading(3, "Further notes")
		r.list(false, sentences(notes[maxPlaces:]))
	}
	if len(r.report.Proposed) > 0 {
		r.folded("The proposed answers file, to save as "+toolchoice.DefaultAnswersFile, listing("yaml", strings.TrimSpace(r.report.ProposedAnswers)))
	}
}

func (r *review) projects() {
	r.heading(3, "Projects")
	var rows [][]phrase
	var modules []string
	for _, p := range r.report.Facts.Projects {
		name := r.report.Facts.Short(p.Path)
		if p.Reusable {
			modules = append(modules, name)
			continue
		}
		rows = append(rows, []phrase{
			{code(name)}, {prose(r.groupOf(p.ProjectRef))}, {prose(p.ToolName)}, number(len(p.Environments)),
			number(p.Resources), number(p.Lines), {badge(string(p.Status), p.Status)},
		})
	}
	r.tableOr("None yet.", rows, "Project", "Group", "Tool", "Environments", "Resources", "Lines", "Scan")
	if len(modules) > 0 {
		r.paragraph(prose("Modules that nothing here calls: " + toolchoice.Series(modules) + "."))
	}
}

func (r *review) shapes() {
	r.heading(3, "Shapes that repeat")
	var rows [][]phrase
	for _, shape := range r.report.Facts.Shapes {
		rows = append(rows, []phrase{
			{code(r.report.Facts.Short(shape.Name)), aside(" " + string(shape.Kind))}, number(shape.Instances), number(shape.Alike), number(shape.Resources),
			{prose(toolchoice.Series(shape.Varying))},
		})
	}
	r.firstRows("No module, component or XR kind is used twice, and no project is a copy of another.", rows, "Shape", "Uses", "Alike", "Resources each", "What differs")
}

func (r *review) workarounds() {
	var rows [][]phrase
	for _, workaround := range r.report.Facts.Workarounds {
		rows = append(rows, []phrase{{prose(toolchoice.Sentence(workaround.Meaning))}, number(len(workaround.Locations)), {r.place(workaround.Locations[0])}})
	}
	if len(rows) > 0 {
		r.heading(3, "Workarounds in HCL")
		r.table(rows, "What", "Places", "First")
	}
}

// findings has a row for each rule and severity, with its first finding.
func (r *review) findings() {
	r.heading(3, "Open findings")
	findings := slices.Clone(r.report.Facts.Findings)
	slices.SortStableFunc(findings, func(a, b model.Finding) int { return cmp.Compare(b.Severity.Rank(), a.Severity.Rank()) })
	var rows [][]phrase
	for _, alike := range groupBy(findings, func(finding model.Finding) string { return string(finding.Severity) + finding.Rule }) {
		first := alike[0]
		rows = append(rows, []phrase{
			{badge(string(first.Severity), first.Severity), lineBreak(), code(first.Rule)}, number(len(alike)),
			{prose(first.Message), lineBreak(), r.place(first.Location)},
		})
	}
	r.firstRows("None in what was evaluated.", rows, "Rule", "Findings", "The first")
	if len(rows) < len(findings) {
		r.paragraph(code("iac-advisor check"), prose(" shows each finding with its fix."))
	}
}

func (r *review) gaps() {
	var gaps []model.Gap
	for _, project := range r.report.Facts.Projects {
		for _, gap := range project.Gaps {
			gap.Location = cmp.Or(gap.Location, model.Location{File: project.Path})
			gaps = append(gaps, gap)
		}
	}
	var rows [][]phrase
	for _, alike := range groupBy(gaps, func(gap model.Gap) string { return gap.Code }) {
		first := alike[0]
		why := append(joined(plainLines(first.Reason), lineBreak(), prose), lineBreak(), r.place(first.Location), lineBreak(), aside("Remedy: "+first.Remedy))
		rows = append(rows, []phrase{{code(first.Code)}, number(len(alike)), why})
	}
	if len(rows) > 0 {
		r.heading(3, "Not evaluated")
		r.firstRows("", rows, "Gap", "Places", "The first")
	}
}

func (r *review) linkTables() {
	name := func(p toolchoice.ProjectRef) span { return prose(r.report.Facts.Short(p.Path)) }
	var rows [][]phrase
	for _, u := range upstreams(r.report.Ownership.Links) {
		rows = append(rows, []phrase{{code(r.report.Facts.Short(u.project.Path))}, joined(u.readers, prose(", "), name)})
	}
	if len(rows) > 0 {
		r.heading(3, "Who reads whose outputs")
		r.table(rows, "Project", "Read by")
	}
	rows = nil
	for _, alike := range groupBy(r.unmatchedLinks(), func(link toolchoice.Link) string { return link.Target }) {
		target := phrase{code(alike[0].Target)}
		if alike[0].Target == "" {
			target = phrase{aside("named at run time")}
		}
		rows = append(rows, []phrase{target, number(len(alike)), {r.place(alike[0].Location)}})
	}
	if len(rows) > 0 {
		r.heading(3, "Links that match no project")
		r.firstRows("", rows, "State or stack", "Links", "First")
	}
}

// firstRows writes a table of at most maxRows rows, and says where the rest is.
func (r *review) firstRows(none string, rows [][]phrase, header ...string) {
	r.tableOr(none, rows[:min(len(rows), maxRows)], header...)
	if len(rows) > maxRows {
		r.paragraph(prose(fmt.Sprintf("And %d more, which ", len(rows)-maxRows)), code("--format json"), prose(" lists."))
	}
}
