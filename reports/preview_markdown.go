package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An environmentPlan is the steps of one environment, under its name.
type environmentPlan struct {
	title string
	*analyze.Environment
}

func (p environmentPlan) loses() bool { return slices.ContainsFunc(p.Steps, losesOrIsRefused) }

func losesOrIsRefused(step *model.Step) bool {
	return step.Refused || step.Action == model.Delete || step.Action == model.Replace
}

// previewMarkdown fits a pull request's comment. Each section has a share, and the details get the rest.
func previewMarkdown(w io.Writer, result *analyze.Result, options Options) error {
	var losing, others []environmentPlan
	for _, project := range result.Projects {
		for _, environment := range project.Environments {
			plan := environmentPlan{environmentTitle(project.Path, project, environment), environment}
			if plan.loses() {
				losing = append(losing, plan)
			} else if options.Verbose || slices.ContainsFunc(plan.Steps, worthShowing) {
				others = append(others, plan)
			}
		}
	}
	plans := slices.Concat(losing, others)
	page := &document{}
	page.heading(2, "Plan: "+planSummary(allSteps(result)))
	page.budgeted(lossesTitle, lossItems(losing), commentBudget*2/5)
	page.paragraph(prose(coverageSummary(result)))
	page.planTable(plans, commentBudget/5)
	page.gaps(result, options, commentBudget/5)
	page.planDetails(plans)
	return page.writeMarkdown(w)
}

func lossItems(plans []environmentPlan) []phrase {
	var items []phrase
	for _, plan := range plans {
		for _, step := range plan.Steps {
			if losesOrIsRefused(step) {
				items = append(items, phrase{code(model.WithoutStack(step.Resource().Address)), prose(" in "), code(plan.title), prose(": " + stepHeadline(step))})
			}
		}
	}
	return items
}

func (d *document) planTable(plans []environmentPlan, budget int) {
	var rows [][]phrase
	for _, plan := range plans {
		row := []phrase{{code(plan.title)}, {prose(string(plan.Status))}, {prose(planSummary(plan.Steps))}}
		budget -= len(block{Rows: [][]phrase{row}}.markdown())
		if budget < 0 {
			break
		}
		rows = append(rows, row)
	}
	d.table(rows, "Project", "Status", "Plan")
	d.leftOut(len(plans)-len(rows), "more row")
}

// planDetails adds each plan's changes, until the page is full.
func (d *document) planDetails(plans []environmentPlan) {
	budget := commentBudget
	for _, b := range d.Blocks {
		budget -= len(b.markdown())
	}
	left := 0
	for _, plan := range plans {
		lines := diffLines(plan.Steps)
		if len(lines) == 0 {
			continue
		}
		// One large plan leaves room for the next.
		share := max(budget/min(len(plans), few)-len(plan.title)-100, itemBudget)
		heading := block{Level: 3, Heading: plan.title}
		details := block{Paragraph: phrase{listing("diff", fit(lines, share))}}
		if size := len(heading.markdown() + "\n\n" + details.markdown()); size <= budget {
			d.Blocks = append(d.Blocks, heading, details)
			budget -= size
		} else {
			left++
		}
	}
	d.leftOut(left, "more plan")
}

// diffLines has what loses something first, so that a plan that is cut short still shows it. Each
// line starts with the sign that the diff syntax colours.
func diffLines(steps []*model.Step) []string {
	var losses, rest []string
	for _, step := range inWaves(steps) {
		if !worthShowing(step) {
			continue
		}
		sign := "!"
		lines := &rest
		switch step.Action {
		case model.Create, model.Import:
			sign = "+"
		case model.Delete, model.Replace:
			sign = "-"
			lines = &losses
		}
		*lines = append(*lines, plain(fmt.Sprintf("%s %s (%s)", sign, model.WithoutStack(step.Resource().Address), stepHeadline(step))))
		for _, remark := range stepRemarks(step) {
			*lines = append(*lines, "#     "+plain(remark))
		}
		for _, field := range fieldLines(step) {
			*lines = append(*lines, strings.Replace(field.sign, "~", "!", 1)+"     "+plain(field.text))
		}
	}
	return slices.Concat(losses, rest)
}
