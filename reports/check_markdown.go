package reports

import (
	"io"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// checkMarkdown fits a pull request's comment. The gaps have a share of their own, so that many
// findings cannot crowd them out.
func checkMarkdown(w io.Writer, result *analyze.Result, _ Options) error {
	page := &document{}
	page.heading(2, "iac-advisor")
	page.paragraph(prose(findingsSummary(result)))
	var findings, gaps []phrase
	for _, n := range allNotices(result) {
		if strings.HasPrefix(n.rule, gapPrefix) {
			gaps = append(gaps, n.item())
		} else {
			findings = append(findings, n.item())
		}
	}
	page.budgeted("Findings", findings, commentBudget*3/4)
	page.budgeted("Not checked", gaps, commentBudget/4)
	return page.writeMarkdown(w)
}

// item keeps what explains a notice in a listing, where a fix stays fit to paste.
func (n *notice) item() phrase {
	item := phrase{badge(string(n.severity), n.severity), prose(" "), code(n.rule), prose(" at "), code(n.at.String()), lineBreak(), prose(n.lines[0])}
	if len(n.lines) > 1 {
		item = append(item, listing("text", strings.Join(n.lines[1:], "\n")))
	}
	return item
}

func (d *document) budgeted(title string, items []phrase, budget int) {
	if len(items) == 0 {
		return
	}
	d.heading(3, title)
	for i, item := range items {
		budget -= len("- " + item.markdownLines("  "))
		if budget < 0 {
			d.list(false, items[:i])
			d.paragraph(prose(words.Count(len(items)-i, "more item")+" did not fit: "), code("iac-advisor check"), prose(" prints them all."))
			return
		}
	}
	d.list(false, items)
}
