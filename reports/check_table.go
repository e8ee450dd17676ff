package reports

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// excerptWidth is how much of a long line is shown.
const excerptWidth = 105

var severityStyles = map[model.Severity]style{model.Error: red, model.Warning: yellow, model.Info: cyan}

func checkTable(w io.Writer, result *analyze.Result, options Options) error {
	t := newTerminal(w, result.Root, options)
	t.findings(result)
	t.coverage(result)
	t.closing(result, findingCounts(result))
	return t.Flush()
}

func (t *terminal) findings(result *analyze.Result) {
	for _, group := range foldFindings(result, t.Verbose) {
		t.finding(group)
	}
}

func (t *terminal) finding(f findingGroup) {
	t.headline(severityStyles[f.Severity], fmt.Sprintf("%s[%s]", f.Severity, plain(f.Rule)), bold, f.Message)
	number := strconv.Itoa(f.Location.Line)
	margin := strings.Repeat(" ", len(number))
	t.printf("%s%s %s\n", margin, t.paint(blue, "-->"), t.place(f.Location))
	if strings.TrimSpace(f.Excerpt) != "" {
		line, marks := underline(f.Excerpt, f.Location)
		bar := t.paint(blue, "|")
		t.printf("%s %s\n%s %s %s\n%s %s %s\n", margin, bar, t.paint(blue, number), bar, line, margin, bar, t.paint(severityStyles[f.Severity], marks))
	}
	for _, detail := range f.details(t.place) {
		t.hanging(margin+" ", "= "+detail.label+":", detail.text)
	}
	t.printf("\n")
}

// A detail is a line that explains a finding.
type detail struct{ label, text string }

func details(f model.Finding, place func(model.Location) string) []detail {
	var all []detail
	for _, related := range f.Related {
		all = append(all, detail{"because", fmt.Sprintf("%s (%s)", related.Message, place(related.Location))})
	}
	all = append(all, detail{"also", someOf(f.Others, 3)}, detail{"in", environmentNames(f.Environments)})
	if !f.New {
		all = append(all, detail{"note", "the base has this finding too"})
	}
	all = append(all, detail{"fix", f.Fix})
	return slices.DeleteFunc(all, func(d detail) bool { return d.text == "" })
}

// underline returns a line of source, and the marks to print under the marked part of it.
func underline(excerpt string, at model.Location) (line, marks string) {
	runes := []rune(strings.TrimRight(excerpt, " \t\r"))
	first := min(max(at.Column-1, 0), len(runes))
	for at.Column == 0 && first < len(runes) && (runes[first] == ' ' || runes[first] == '\t') {
		first++
	}
	end := len(runes)
	if at.EndLine == at.Line && at.EndColumn > at.Column {
		end = max(min(at.EndColumn-1, end), first)
	}
	from := 0
	if len(runes) > excerptWidth {
		from = max(first-excerptWidth/3, 0)
	}
	to := min(from+excerptWidth, len(runes))
	end = min(end, to)
	show := func(part []rune) string { return plain(strings.ReplaceAll(string(part), "\t", "    ")) }
	before, marked, after := show(runes[from:first]), show(runes[first:end]), show(runes[end:to])
	if from > 0 {
		before = "..." + before
	}
	if to < len(runes) {
		after += "..."
	}
	return before + marked + after, strings.Repeat(" ", twwidth.Width(before)) + strings.Repeat("^", max(twwidth.Width(marked), 1))
}

func someOf(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// findingsSummary says in one line what a check found, and how much it checked.
func findingsSummary(result *analyze.Result) string {
	return findingCounts(result) + " " + coverageSummary(result)
}

func findingCounts(result *analyze.Result) string {
	counts := map[model.Severity]int{}
	old := 0
	for _, finding := range result.Findings {
		counts[finding.Severity]++
		if !finding.New {
			old++
		}
	}
	text := fmt.Sprintf("%s, %s, %d info", words.Count(counts[model.Error], "error"), words.Count(counts[model.Warning], "warning"), counts[model.Info])
	if old > 0 {
		text += fmt.Sprintf(" (%d already in the base)", old)
	}
	if len(result.Suppressed) > 0 {
		text += fmt.Sprintf("; %d suppressed", len(result.Suppressed))
	}
	return text + "."
}
