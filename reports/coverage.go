package reports

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// coverage says what was not checked.
func (t *terminal) coverage(result *analyze.Result) {
	for _, group := range groupGaps(result) {
		t.gaps(group)
	}
	if t.Verbose {
		t.projects(result)
	}
	t.notes(result)
}

// closing ends a run with its outcome, how much was checked, and how to check more.
func (t *terminal) closing(result *analyze.Result, outcome string) {
	lines := []string{outcome + " " + coverageSummary(result)}
	if len(lines[0]) > t.width() {
		lines = []string{outcome, coverageSummary(result)}
	}
	for _, line := range lines {
		t.printf("%s\n", t.paint(bold, line))
	}
	if step := nextStep(groupGaps(result), t.FetchCommand, t.place); step != "" {
		t.printf("%s\n", strings.Join(plainLines(step), " "))
	}
}

func (t *terminal) projects(result *analyze.Result) {
	table := block{Header: []string{"Project", "Tool", "Environments", "Resources", "Status"}}
	for _, project := range result.Projects {
		names := make([]string, len(project.Environments))
		for i, environment := range project.Environments {
			names[i] = environment.Name
		}
		status := string(project.Status)
		if project.Removed {
			status = "removed"
		}
		table.Rows = append(table.Rows, []phrase{
			{prose(t.path(project.Path))}, {prose(string(project.Tool))}, {prose(someOf(names, few))},
			{prose(strconv.Itoa(project.Resources()))}, {prose(status)},
		})
	}
	t.table(table.Header, wrapRows(table, t.width()))
}

func (t *terminal) gaps(group gapGroup) {
	label := "gap[" + plain(group.codes()) + "]"
	first := group[0]
	if len(group) == 1 {
		t.headline(magenta, label, "", first.Reason)
		t.printf(" %s %s\n", t.paint(blue, "-->"), t.place(first.place()))
		if len(first.Environments) < len(first.project.Environments) {
			t.hanging("  ", "= in:", strings.Join(first.Environments, ", "))
		}
	} else {
		t.headline(magenta, label, "", group.headline())
		examples := group.examples(t.Verbose)
		for _, gap := range examples {
			t.hanging(" ", "-->", group.describe(gap, t.place))
		}
		if rest := len(group) - len(examples); rest > 0 {
			t.printf("     and %d more; --verbose lists them\n", rest)
		}
	}
	if first.Remedy != "" && group.sharesRemedy() {
		t.hanging("  ", "= remedy:", first.Remedy)
	}
	t.printf("\n")
}

// notes prints a note that several projects share once, and only a few of the notes that end alike.
func (t *terminal) notes(result *analyze.Result) {
	var order []string
	projects := map[string][]string{}
	for _, project := range result.Projects {
		for _, note := range project.Notes {
			if projects[note] == nil {
				order = append(order, note)
			}
			projects[note] = append(projects[note], t.path(project.Path))
		}
	}
	for _, alike := range groupBy(order, lastWords) {
		for i, note := range alike {
			if i == few && !t.Verbose {
				t.hanging("", "note:", fmt.Sprintf("%d more like these; --verbose lists them", len(alike)-few))
				break
			}
			t.hanging("", "note:", someOf(projects[note], few)+": "+note)
		}
	}
	for _, note := range result.Notes {
		t.hanging("", "note:", note)
	}
}

func lastWords(text string) string {
	all := strings.Fields(text)
	return strings.Join(all[max(len(all)-few, 0):], " ")
}

// coverageSummary says in a sentence how much was checked.
func coverageSummary(result *analyze.Result) string {
	statuses := map[model.Status]int{}
	gaps, resources := 0, 0
	for _, project := range result.Projects {
		statuses[project.Status]++
		gaps += len(project.Gaps)
		resources += project.Resources()
	}
	projects := words.Count(len(result.Projects), "project")
	if statuses[model.Checked] == len(result.Projects) {
		return fmt.Sprintf("%s checked, with no gaps.", projects)
	}
	return fmt.Sprintf("%s: %d checked, %d partial, %d failed; %s evaluated, %s not checked.", projects,
		statuses[model.Checked], statuses[model.Partial], statuses[model.Failed], words.Count(resources, "resource"), words.Count(gaps, "gap"))
}
