package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// commentBudget keeps the details under GitHub's limit of 65,536 characters for a comment.
const commentBudget = 50_000

func previewMarkdown(w io.Writer, result *analyze.Result, _ Options) error {
	var page strings.Builder
	fmt.Fprintf(&page, "## Plan: %s\n\n%s\n\n", planSummary(allSteps(result)), coverageSummary(result))
	page.WriteString("| Project | Status | Plan |\n|---|---|---|\n")
	for _, project := range result.Projects {
		for _, environment := range project.Environments {
			title := codeSpan(environmentTitle(project.Path, project, environment))
			fmt.Fprintf(&page, "| %s | %s | %s |\n", strings.ReplaceAll(title, "|", `\|`), environment.Status, planSummary(environment.Steps))
		}
	}
	var gaps []string
	for _, project := range result.Projects {
		for _, gap := range project.Gaps {
			gaps = append(gaps, plain(fmt.Sprintf("%s: %s; %s", project.Path, gap.Reason, gap.Remedy)))
		}
	}
	if len(gaps) > 0 {
		fmt.Fprintf(&page, "\n### Not checked\n\n%s", fenced("text", fit(gaps, commentBudget/5)))
	}
	for _, project := range result.Projects {
		for _, environment := range project.Environments {
			if lines := diffLines(environment.Steps); len(lines) > 0 {
				title := codeSpan(environmentTitle(project.Path, project, environment))
				fmt.Fprintf(&page, "\n### %s\n\n%s", title, fenced("diff", fit(lines, commentBudget-page.Len())))
			}
		}
	}
	_, err := io.WriteString(w, page.String())
	return err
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
		if step.Note != "" {
			*lines = append(*lines, "#     "+plain(step.Note))
		}
		for _, field := range fieldLines(step) {
			*lines = append(*lines, strings.Replace(field.sign, "~", "!", 1)+"     "+plain(field.text))
		}
	}
	return slices.Concat(losses, rest)
}

func fit(lines []string, budget int) string {
	for i, line := range lines {
		budget -= len(line) + 1
		if budget < 0 {
			lines = append(lines[:i:i], fmt.Sprintf("# %s more; `iac-advisor preview` prints them all", words.Count(len(lines)-i, "line")))
			break
		}
	}
	return strings.Join(lines, "\n")
}

// fenced and codeSpan use more backticks than the text has in a row, so that it cannot close them.
func fenced(language, text string) string {
	fence := backticks(text, 3)
	return fence + language + "\n" + text + "\n" + fence + "\n"
}

func codeSpan(text string) string {
	ticks := backticks(text, 1)
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return ticks + plain(text) + ticks
}

func backticks(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}
