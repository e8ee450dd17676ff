package reports

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

// gateResult has one of everything that the formats for CI treat differently.
func gateResult() *analyze.Result {
	warning := model.Finding{
		Rule: "fixed-name", Severity: model.Warning, Message: "100% taken", Fix: "use a prefix", Tool: model.OpenTofu, Project: "a",
		Environments: []string{"prod"}, New: true, Fingerprint: "f1",
		Location: model.Location{File: "a/é, b.tf", Line: 3, Column: 10, EndLine: 3, EndColumn: 14},
		Related:  []model.Related{{Message: "it is passed on", Location: model.Location{File: "a/x.tf", Line: 8}}},
	}
	twin := warning
	twin.Project, twin.New, twin.Related, twin.Environments, twin.Location = "b", false, nil, nil, model.Location{File: "b/main.tf", Line: 1}
	lost := model.Finding{
		Rule: "destroys-data", Severity: model.Error, Message: "db is deleted", Fix: "add:\nremoved {\n  from = db\n}", Tool: model.OpenTofu,
		Project: "a", New: true, Fingerprint: "f2", Location: model.Location{File: "a/db.tf", Line: 40, Column: 1, Revision: model.BaseRevision},
	}
	ignored := warning
	ignored.Fingerprint = "f3"
	return &analyze.Result{
		Base: "0123abc", Findings: []model.Finding{warning, twin, lost},
		Suppressed: []analyze.Suppressed{{Finding: ignored, By: "comment", Reason: "never replaced"}},
		Rules: []policies.Rule{
			{ID: "destroys-data", Title: "Data is lost", Category: "replacement", Severity: model.Error, NeedsBase: true},
			{ID: "fixed-name", Title: "A name is fixed", Category: "replacement", Severity: model.Warning, Help: "# fixed-name"},
		},
		Projects: []*analyze.Project{
			{Project: model.Project{Path: "a", Tool: model.OpenTofu}, Status: model.Partial, Gaps: []model.Gap{
				{Code: "module-missing", Reason: "vpc is not there", Remedy: "run init", Fingerprint: "g1", Location: model.Location{File: "a/x.tf", Line: 2}},
			}},
			{Project: model.Project{Path: "b", Tool: model.OpenTofu}, Status: model.Checked},
			{Project: model.Project{Path: "c", Tool: model.Pulumi, Files: []string{"c/Pulumi.yaml"}}, Status: model.Failed, Gaps: []model.Gap{
				{Code: "crashed", Reason: "it threw", Fingerprint: "g2"},
			}},
		},
	}
}

func checkAs(t *testing.T, format string, result *analyze.Result) string {
	t.Helper()
	var out strings.Builder
	if err := CheckFormats[format](&out, result, Options{Version: "v1.0.0"}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestGitHub(t *testing.T) {
	want := `::error file=a/db.tf,line=1,title=destroys-data::db is deleted%0Aat: a/db.tf:40:1 in the base%0Afix: add:%0Aremoved {%0A  from = db%0A}%0Adestroys-data at a/db.tf:1
::error file=c/Pulumi.yaml,line=1,title=gap/crashed::not checked: it threw%0Agap/crashed at c/Pulumi.yaml:1
::warning file=a/é%2C b.tf,line=3,col=10,endColumn=13,title=fixed-name::100%25 taken%0Abecause: it is passed on (a/x.tf:8)%0Ain: prod%0Afix: use a prefix%0Afixed-name at a/é, b.tf:3:10
::warning file=a/x.tf,line=2,title=gap/module-missing::not checked: vpc is not there%0Aremedy: run init%0Agap/module-missing at a/x.tf:2
::notice file=b/main.tf,line=1,title=fixed-name::100%25 taken%0Anote: the base has this finding too%0Afix: use a prefix%0Afixed-name at b/main.tf:1
` + findingsSummary(gateResult()) + "\n"
	if diff := cmp.Diff(want, checkAs(t, "github", gateResult())); diff != "" {
		t.Error(diff)
	}
}

func gitlabIssues(t *testing.T, result *analyze.Result) (issues []gitlabIssue) {
	t.Helper()
	if err := json.Unmarshal([]byte(checkAs(t, "gitlab", result)), &issues); err != nil {
		t.Fatal(err)
	}
	return issues
}

func TestGitLab(t *testing.T) {
	var got []string
	fingerprints := map[string]bool{}
	for _, issue := range gitlabIssues(t, gateResult()) {
		got = append(got, fmt.Sprintf("%s %s %s:%d", issue.Severity, issue.CheckName, issue.Location.Path, issue.Location.Lines.Begin))
		fingerprints[issue.Fingerprint] = true
	}
	want := []string{
		"critical destroys-data a/db.tf:1", "critical gap/crashed c/Pulumi.yaml:1", "minor fixed-name a/é, b.tf:3",
		"minor gap/module-missing a/x.tf:2", "minor fixed-name b/main.tf:1",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if len(fingerprints) != len(want) {
		t.Error("two issues share a fingerprint, so GitLab would drop one")
	}
	if got := checkAs(t, "gitlab", &analyze.Result{}); got != "[]\n" {
		t.Errorf("with no findings: %q", got)
	}
}

func TestFingerprintsSurviveAnEdit(t *testing.T) {
	before := gateResult().Findings[0]
	after := before
	after.Location.Line, after.Message = 99, "reworded"
	if findingNotice(before).fingerprint != findingNotice(after).fingerprint {
		t.Error("the fingerprint moved with the line or the message")
	}
}

func TestJUnit(t *testing.T) {
	var all junitSuites
	if err := xml.Unmarshal([]byte(checkAs(t, "junit", gateResult())), &all); err != nil {
		t.Fatal(err)
	}
	got := []junitCounts{all.junitCounts}
	for _, suite := range all.Suites {
		got = append(got, suite.junitCounts)
	}
	want := []junitCounts{{"iac-advisor", 7, 2, 1, 2}, {"a (opentofu)", 4, 2, 0, 2}, {"b (opentofu)", 2, 0, 0, 0}, {"c (pulumi)", 1, 0, 1, 0}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	gap := &junitOutcome{Message: "not checked: vpc is not there", Text: "not checked: vpc is not there\nremedy: run init"}
	if diff := cmp.Diff(gap, all.Suites[0].Cases[0].Skipped); diff != "" {
		t.Error(diff)
	}
}

// validSARIF reads strictly, so that the library fills in nothing before it validates.
func validSARIF(t *testing.T, result *analyze.Result) *sarif.Run {
	t.Helper()
	log, err := sarif.FromString(checkAs(t, "sarif", result), sarif.WithStrictValidation())
	if err == nil {
		err = log.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSARIF(t *testing.T) {
	validSARIF(t, &analyze.Result{})
	run := validSARIF(t, gateResult())
	var got []string
	for _, result := range run.Results {
		at := result.Locations[0].PhysicalLocation
		line := fmt.Sprintf("%s %s %s:%d", result.Level, *run.Tool.Driver.Rules[result.RuleIndex].ID, *at.ArtifactLocation.URI, *at.Region.StartLine)
		if result.BaselineState != nil {
			line += " " + *result.BaselineState
		}
		for _, suppression := range result.Suppressions {
			line += fmt.Sprintf(" %s: %s", *suppression.Kind, *suppression.Justification)
		}
		got = append(got, line)
	}
	want := []string{
		"warning fixed-name a/%C3%A9,%20b.tf:3 new", "warning fixed-name b/main.tf:1 unchanged", "error destroys-data a/db.tf:1 new",
		"warning fixed-name a/%C3%A9,%20b.tf:3 inSource: never replaced", "warning gap/module-missing a/x.tf:2", "error gap/crashed c/Pulumi.yaml:1",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if help := *run.Tool.Driver.Rules[1].Help.Markdown; help != "# fixed-name" {
		t.Errorf("the help is %q", help)
	}
	if invocation := run.Invocations[0]; *invocation.ExecutionSuccessful || len(invocation.ToolExecutionNotifications) != 2 {
		t.Error("the invocation hides a failed project or a gap")
	}
}

func TestMarkdownKeepsGapsWhenFindingsOverflow(t *testing.T) {
	result := gateResult()
	for range 2000 {
		result.Findings = append(result.Findings, result.Findings[2])
	}
	page := checkAs(t, "markdown", result)
	if len(page) > 65536 {
		t.Errorf("%d bytes do not fit in a comment", len(page))
	}
	for _, want := range []string{"more items did not fit", "not checked: vpc is not there", "  removed {\n    from = db\n  }\n"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}
