package reports

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// coverage ends a run by saying what was checked and what was not.
func (t *terminal) coverage(result *analyze.Result) {
	var rows [][]string
	for _, project := range result.Projects {
		for _, gap := range project.Gaps {
			t.gap(project, gap)
		}
		names := make([]string, len(project.Environments))
		for i, environment := range project.Environments {
			names[i] = environment.Name
		}
		status := string(project.Status)
		if project.Removed {
			status = "removed"
		}
		rows = append(rows, []string{t.path(project.Path), string(project.Tool), plain(someOf(names, 4)), strconv.Itoa(project.Resources()), status})
	}
	t.table([]string{"Project", "Tool", "Environments", "Resources", "Status"}, rows)
	t.notes(result)
}

func (t *terminal) gap(project *analyze.Project, gap model.Gap) {
	reason := plainLines(gap.Reason)
	t.printf("%s: %s\n", t.paint(magenta, "gap["+plain(gap.Code)+"]"), reason[0])
	for _, line := range reason[1:] {
		t.printf("    %s\n", line)
	}
	at := gap.Location
	if at.File == "" {
		at.File = project.Path
	}
	t.printf(" %s %s\n", t.paint(blue, "-->"), t.place(at))
	if len(gap.Environments) < len(project.Environments) {
		t.hanging("  ", "= in:", strings.Join(gap.Environments, ", "))
	}
	if gap.Remedy != "" {
		t.hanging("  ", "= remedy:", gap.Remedy)
	}
	t.printf("\n")
}

// notes prints a note that several projects share once.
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
	for _, note := range order {
		t.hanging("", "note:", someOf(projects[note], 3)+": "+note)
	}
	for _, note := range result.Notes {
		t.hanging("", "note:", note)
	}
}

// coverageSummary says in a sentence how much was checked.
func coverageSummary(result *analyze.Result) string {
	statuses := map[model.Status]int{}
	gaps := 0
	for _, project := range result.Projects {
		statuses[project.Status]++
		gaps += len(project.Gaps)
	}
	if statuses[model.Checked] == len(result.Projects) {
		return fmt.Sprintf("%s checked, with no gaps.", words.Count(len(result.Projects), "project"))
	}
	return fmt.Sprintf("%s: %d checked, %d partial, %d failed; %s not checked.",
		words.Count(len(result.Projects), "project"), statuses[model.Checked], statuses[model.Partial], statuses[model.Failed], words.Count(gaps, "gap"))
}
