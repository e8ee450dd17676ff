package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

const (
	// commentBudget keeps a page under GitHub's limit of 65,536 characters for a comment.
	commentBudget = 50_000
	// itemBudget keeps one long explanation from taking the place of other items.
	itemBudget = 4000

	lossesTitle = "Lost or refused"
)

// checkMarkdown fits a pull request's comment. The gaps have a share of their own, so that many
// findings cannot crowd them out.
func checkMarkdown(w io.Writer, result *analyze.Result, options Options) error {
	groups := foldFindings(result, options.Verbose)
	urgency := func(group findingGroup) int {
		n := notice{severity: group.Severity, old: !group.New}
		return n.urgency().Rank()
	}
	slices.SortStableFunc(groups, func(a, b findingGroup) int { return cmp.Compare(urgency(b), urgency(a)) })
	var losses, findings []phrase
	for _, group := range groups {
		n := groupNotice(group)
		if isLoss(result, group.Finding) {
			losses = append(losses, n.item())
		} else {
			findings = append(findings, n.item())
		}
	}
	page := &document{}
	page.heading(2, "iac-advisor")
	left := page.budgeted(lossesTitle, losses, commentBudget*3/4)
	page.paragraph(prose(findingsSummary(result)))
	page.budgeted("Findings", findings, left)
	page.gaps(result, options, commentBudget/4)
	return page.writeMarkdown(w)
}

// item keeps what explains a notice in a listing, where a fix stays fit to paste.
func (n *notice) item() phrase {
	item := phrase{badge(string(n.severity), n.severity), prose(" "), code(n.rule), prose(" at "), code(n.at.String()), lineBreak(), prose(n.lines[0])}
	if len(n.lines) > 1 {
		item = append(item, listing("text", fit(n.lines[1:], itemBudget)))
	}
	return item
}

func (d *document) gaps(result *analyze.Result, options Options, budget int) {
	var items []phrase
	for _, group := range groupGaps(result) {
		first := gapNotice(group[0].project, group[0].Gap)
		if len(group) == 1 {
			items = append(items, first.item())
			continue
		}
		var lines []string
		for _, gap := range group.examples(options.Verbose) {
			lines = append(lines, plainLines(group.describe(gap, placeText))...)
		}
		if rest := len(group) - len(group.examples(options.Verbose)); rest > 0 {
			lines = append(lines, fmt.Sprintf("and %d more", rest))
		}
		if group[0].Remedy != "" && group.sharesRemedy() {
			lines = append(lines, plainLines("remedy: "+group[0].Remedy)...)
		}
		items = append(items, phrase{
			badge(string(first.severity), first.severity), prose(" "), code(gapPrefix + group.codes()), prose(": " + group.headline()),
			listing("text", fit(lines, itemBudget)),
		})
	}
	d.budgeted("Not checked", items, budget)
}

// budgeted adds a section with those of the items that fit, and returns what is left of the budget.
func (d *document) budgeted(title string, items []phrase, budget int) int {
	if len(items) == 0 {
		return budget
	}
	var kept []phrase
	for _, item := range items {
		if size := len("- " + item.markdownLines("  ")); size <= budget {
			kept = append(kept, item)
			budget -= size
		}
	}
	d.heading(3, title)
	d.list(false, kept)
	d.leftOut(len(items)-len(kept), "more item")
	return budget
}

func (d *document) leftOut(count int, noun string) {
	if count > 0 {
		d.paragraph(prose(words.Count(count, noun)+" did not fit: "), code("--format json"), prose(" has them all."))
	}
}

func fit(lines []string, budget int) string {
	for i, line := range lines {
		budget -= len(line) + 1
		if budget < 0 {
			lines = append(lines[:i:i], fmt.Sprintf("# %s did not fit", words.Count(len(lines)-i, "more line")))
			break
		}
	}
	return strings.Join(lines, "\n")
}
