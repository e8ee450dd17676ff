package reports

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

// estate has roots that each lack three modules, have a finding, and create a chain of resources.
func estate(roots int) *analyze.Result {
	result := &analyze.Result{Rules: []policies.Rule{{ID: "destroys-data", NeedsBase: true}}}
	for i := range roots {
		path := fmt.Sprintf("terraform/deployments/service-%03d", i)
		environment := &analyze.Environment{Name: model.DefaultEnvironment, Status: model.Partial, Graph: &model.Graph{}}
		project := &analyze.Project{Project: model.Project{Path: path, Tool: model.OpenTofu}, Status: model.Partial, Environments: []*analyze.Environment{environment}}
		for n := range 10 {
			resource := &model.Resource{Address: fmt.Sprintf("aws_sqs_queue.q%d", n), Dependencies: []string{fmt.Sprintf("aws_sqs_queue.q%d", n-1)}}
			resource.Inputs = map[string]any{"name": strings.Repeat("n", 60)}
			environment.Steps = append(environment.Steps, &model.Step{Action: model.Create, After: resource, Certain: true})
		}
		for line := 1; line <= 3; line++ {
			project.Gaps = append(project.Gaps, model.Gap{
				Code: "module-not-read", Reason: "module.network (terraform-aws-modules/vpc/aws 6.0.1) was not read: it is not installed",
				Remedy: model.RemedyFetch, Location: model.Location{File: path + "/main.tf", Line: line},
			})
		}
		project.Notes = []string{path + "/old.tfvars is unused: no environment reads it"}
		result.Projects = append(result.Projects, project)
		result.Findings = append(result.Findings, model.Finding{
			Rule: "unencrypted-state", Severity: model.Info, Message: strings.Repeat("a long message ", 12), Project: path, New: true,
			Location: model.Location{File: path + "/main.tf", Line: 9},
		})
	}
	return result
}

func written(t *testing.T, format Format, result *analyze.Result, options Options) string {
	t.Helper()
	var out strings.Builder
	if err := format(&out, result, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func assertHolds(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.3000s", want, text)
		}
	}
}

func TestSixtyRootsFitOneScreen(t *testing.T) {
	short := written(t, checkTable, estate(60), Options{FetchCommand: "iac-advisor fetch"})
	if lines := strings.Count(short, "\n"); lines > 80 {
		t.Errorf("there are %d lines", lines)
	}
	assertHolds(t, short, "180 gaps in 60 projects", "and 177 more", "repeats: 59 more", "57 more like these")
	if want := "To check 180 more module calls, first run: iac-advisor fetch\n"; !strings.HasSuffix(short, want) {
		t.Errorf("the output does not end with %q", want)
	}
	long := written(t, checkTable, estate(60), Options{Verbose: true})
	assertHolds(t, long, "module calls, first run `iac-advisor fetch` on the same paths\n")
	if strings.Count(long, "module.network") != 180 || strings.Count(long, "info[") != 60 || strings.Count(long, "│ partial") != 60 {
		t.Errorf("the verbose output lacks items:\n%s", long)
	}
	for line := range strings.SplitSeq(short+long, "\n") {
		if utf8.RuneCountInString(line) > 120 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestWhatFailsTheRunIsNotFoldedAway(t *testing.T) {
	result := estate(60)
	for i := range 4 {
		at := model.Location{File: "z.tf", Line: i + 1}
		result.Findings = append(result.Findings,
			model.Finding{Rule: "destroys-data", Severity: model.Error, New: true, Message: "lost", Fix: fmt.Sprint("accept db", i), Location: at},
			model.Finding{Rule: "invalid-config", Severity: model.Error, New: true, Message: fmt.Sprint("typo ", i), Location: at})
	}
	for i, project := range result.Projects {
		project.Gaps[0].Accepted, project.Gaps[1].Accepted, project.Gaps[2].Accepted = true, true, i != 41
		if i >= 50 {
			project.Status = model.Failed
			project.Gaps = []model.Gap{{Code: "packages-missing", Reason: "no SDK", Remedy: "run `npm ci` in " + project.Path}}
		}
	}
	table := written(t, checkTable, result, Options{FetchCommand: "iac-advisor fetch"})
	assertHolds(t, table, "accept db3", "z.tf:4: typo 3", "service-041/main.tf:3", "10 gaps in 10 projects, of which 10 failed",
		"run `npm ci` in terraform/deployments/service-059", "To check more: run `npm ci` in terraform/deployments/service-050")
	if strings.Count(table, "error[invalid-config]") != 1 {
		t.Errorf("the repeats are not folded:\n%s", table)
	}
	if page := written(t, checkMarkdown, result, Options{}); !strings.HasPrefix(page, "## iac-advisor\n\n### Lost or refused\n\n- **error** `destroys-data`") {
		t.Errorf("the comment starts with %.200s", page)
	}
}

func TestLargePreviewsFitTheirReadersAndKeepTheLoss(t *testing.T) {
	result := estate(400)
	last := result.Projects[399].Environments[0]
	last.Steps = append(last.Steps, &model.Step{Action: model.Delete, Before: &model.Resource{Address: "aws_db_instance.orders"}, Certain: true})
	page := written(t, previewMarkdown, result, Options{})
	if len(page) > 65_536 {
		t.Errorf("%d bytes do not fit in a comment", len(page))
	}
	assertHolds(t, page[:300], "Lost or refused", "aws_db_instance.orders")
	assertHolds(t, page, "1200 gaps in 400 projects", "did not fit")

	chart := written(t, previewMermaid, result, Options{})
	if edges := strings.Count(chart, "-->"); len(chart) > 50_000 || edges > 500 || edges == 0 {
		t.Errorf("the chart has %d characters and %d edges", len(chart), edges)
	}
	assertHolds(t, chart, "aws_db_instance.orders", "past the limits of Mermaid")
	if small := written(t, previewMermaid, estate(2), Options{}); strings.Count(small, "-->") != 18 || strings.Contains(small, "limits") {
		t.Errorf("a small chart is not whole:\n%s", small)
	}
}
