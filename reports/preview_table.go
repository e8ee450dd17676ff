package reports

import (
	"cmp"
	"io"
	"slices"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

var signStyles = map[string]style{"+": green, "~": yellow, "-": red}

func previewTable(w io.Writer, result *analyze.Result, options Options) error {
	t := newTerminal(w, result.Root, options)
	for _, project := range result.Projects {
		for _, environment := range project.Environments {
			if !t.Verbose && !slices.ContainsFunc(environment.Steps, worthShowing) {
				continue
			}
			title := plain(environmentTitle(t.path(project.Path), project, environment))
			t.printf("%s: %s\n\n", t.paint(bold, title), planSummary(environment.Steps))
			for _, step := range inWaves(environment.Steps) {
				if worthShowing(step) {
					t.step(step)
				}
			}
		}
	}
	t.coverage(result)
	t.closing(result, "Plan: "+planSummary(allSteps(result))+".")
	return t.Flush()
}

// inWaves orders composed resources as they come up, with what is deleted last.
func inWaves(steps []*model.Step) []*model.Step {
	steps = slices.Clone(steps)
	present := slices.IndexFunc(steps, func(step *model.Step) bool { return step.After == nil })
	if present < 0 {
		present = len(steps)
	}
	slices.SortStableFunc(steps[:present], func(a, b *model.Step) int { return cmp.Compare(a.After.Wave, b.After.Wave) })
	return steps
}

func (t *terminal) step(step *model.Step) {
	look := lookOf(step)
	t.printf("%*s%s %s (%s)", 4-len(look.sign), "", t.paint(look.style, look.sign), t.paint(bold, plain(model.WithoutStack(step.Resource().Address))), plain(stepHeadline(step)))
	if at := stepLocation(step); at.File != "" {
		at.Column = 0
		t.printf("  %s", t.paint(faint, t.place(at)))
	}
	t.printf("\n")
	for _, remark := range stepRemarks(step) {
		t.printf("       # %s\n", plain(remark))
	}
	for _, line := range fieldLines(step) {
		t.printf("       %s %s\n", t.paint(signStyles[line.sign], line.sign), plain(line.text))
	}
	t.printf("\n")
}
