package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// maxPlaces is how many places a cell names.
const maxPlaces = 3

func (r *review) facts() {
	var highlights []phrase
	for _, highlight := range r.report.Facts.Highlights {
		highlights = append(highlights, phrase{prose(highlight.Text + " "), r.place(highlight.Location)})
	}
	r.list(false, highlights)
	r.projects()
	r.shapes()
	r.workarounds()
	r.findings()
	r.gaps()
	r.answers()
	r.openQuestions()
}

func (r *review) projects() {
	r.heading(3, "Projects")
	var rows [][]phrase
	for _, p := range r.report.Facts.Projects {
		resources := number(p.Resources)
		if p.Reusable {
			resources = phrase{aside("a module")}
		}
		rows = append(rows, []phrase{
			{r.file(p.Path), lineBreak(), aside(strings.Join(p.Environments, ", "))},
			{prose(p.Tool.Title()), lineBreak(), aside(p.Language)},
			resources, number(p.Lines), {prose(strings.Join(p.Providers, ", "))}, {prose(p.Backend)}, {badge(string(p.Status), p.Status)},
		})
	}
	r.tableOr("None yet.", rows, "Project", "Tool", "Resources", "Lines", "Providers", "State", "Scan")
}

func (r *review) shapes() {
	r.heading(3, "Shapes that repeat")
	var rows [][]phrase
	for _, shape := range r.report.Facts.Shapes {
		rows = append(rows, []phrase{
			{code(shape.Name), lineBreak(), aside(string(shape.Kind) + ", first at "), r.place(shape.Location)}, number(shape.Instances), number(shape.Alike), number(shape.Resources),
			{prose(toolchoice.Series(shape.Varying))},
		})
	}
	r.firstRows("No module, component or XR kind is used twice, and no project is a copy of another.", rows, "Shape", "Uses", "Alike", "Resources each", "What differs")
}

func (r *review) workarounds() {
	if !slices.ContainsFunc(r.report.Facts.Projects, func(p toolchoice.ProjectFacts) bool { return p.Tool == model.OpenTofu }) {
		return
	}
	r.heading(3, "Workarounds in HCL")
	var rows [][]phrase
	for _, workaround := range r.report.Facts.Workarounds {
		first := workaround.Locations[:min(len(workaround.Locations), maxPlaces)]
		rows = append(rows, []phrase{{prose(toolchoice.Sentence(workaround.Meaning))}, number(len(workaround.Locations)), joined(first, lineBreak(), r.place)})
	}
	r.tableOr("No scripts, API calls, provisioners or nested loops.", rows, "What", "Places", "First")
}

func (r *review) findings() {
	r.heading(3, "Open findings")
	findings := slices.Clone(r.report.Facts.Findings)
	slices.SortStableFunc(findings, func(a, b model.Finding) int { return cmp.Compare(b.Severity.Rank(), a.Severity.Rank()) })
	var rows [][]phrase
	for _, finding := range findings {
		what := phrase{r.place(finding.Location), lineBreak(), prose(finding.Message)}
		if finding.Fix != "" {
			what = append(append(what, lineBreak(), aside("Fix: ")), joined(plainLines(finding.Fix), lineBreak(), aside)...)
		}
		rows = append(rows, []phrase{{badge(string(finding.Severity), finding.Severity), lineBreak(), code(finding.Rule)}, what})
	}
	r.firstRows("None in what was evaluated.", rows, "Rule", "Finding")
	if suppressed := r.report.Facts.Suppressed; suppressed > 0 {
		r.paragraph(prose(fmt.Sprintf("Not listed: %s.", words.Count(suppressed, "suppressed finding"))))
	}
}

func (r *review) gaps() {
	var rows [][]phrase
	for _, project := range r.report.Facts.Projects {
		for _, gap := range project.Gaps {
			at := cmp.Or(gap.Location, model.Location{File: project.Path})
			why := append(phrase{r.place(at), lineBreak()}, joined(plainLines(gap.Reason), lineBreak(), prose)...)
			rows = append(rows, []phrase{{code(gap.Code)}, append(why, lineBreak(), aside("Remedy: "+gap.Remedy))})
		}
	}
	if len(rows) > 0 {
		r.heading(3, "Not evaluated")
		r.firstRows("", rows, "Gap", "Reason")
	}
}

func (r *review) answers() {
	r.heading(3, "Answers")
	var doubts []phrase
	var rows [][]phrase
	for _, group := range r.report.Groups {
		var given []string
		for _, fact := range group.Facts {
			if fact.Source != toolchoice.Answered {
				continue
			}
			answer := fact.Key + ": " + factValue(fact)
			given = append(given, answer)
			if fact.Hint != "" {
				doubts = append(doubts, phrase{prose("Worth a second look: "), strong(group.Name), prose(" says "), code(answer), prose(", but " + fact.Hint + ".")})
			}
		}
		if len(given) > 0 {
			rows = append(rows, []phrase{{strong(group.Name)}, joined(given, lineBreak(), code), {r.place(group.Location)}})
		}
	}
	r.tableOr("None were given.", rows, "Group", "Answers", "Given in")
	r.list(false, doubts)
}

func (r *review) openQuestions() {
	var rows [][]phrase
	for _, question := range toolchoice.Questions() {
		var waiting phrase
		for _, group := range r.report.Groups {
			if !slices.Contains(group.Missing, question.Key) {
				continue
			}
			waiting = append(waiting, lineBreak(), prose(group.Name))
			if group.Fact(question.Key).Hint != "" {
				waiting = append(waiting, aside(" ("+group.Fact(question.Key).Hint+")"))
			}
		}
		if len(waiting) > 0 {
			rows = append(rows, []phrase{{prose(question.Text)}, {code(question.Key), lineBreak(), aside(strings.Join(question.Words(), ", "))}, waiting[1:]})
		}
	}
	r.heading(3, "Open questions")
	r.tableOr("None that could change a recommendation.", rows, "Question", "Key and choices", "Open for")
	if len(rows) > 0 {
		r.paragraph(code("iac-advisor report --ask"), prose(" asks these and saves the answers."))
	}
}

func factValue(fact toolchoice.Fact) string {
	switch value := fact.Value.(type) {
	case []string:
		return "[" + strings.Join(value, ", ") + "]"
	case []model.Tool:
		return cmp.Or(toolchoice.Titles(value), "none")
	}
	return fmt.Sprint(fact.Value)
}
