package toolchoice

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

// TestReports runs testdata/*.txtar. The header is a line of prose, an empty line, and then lines
// that outline must give; one that starts with "!" is a beginning that no line may have. The files
// are a repository, with an optional answers.yaml and a "scan" file of the paths to scan.
func TestReports(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			estate, groups := scanned(t, archive.Files...)
			report, err := estate.Build(t.Context(), groups)
			if err != nil {
				t.Fatal(err)
			}
			got := outline(report)
			_, wanted, _ := strings.Cut(string(archive.Comment), "\n\n")
			for line := range strings.Lines(wanted) {
				if start, negated := strings.CutPrefix(strings.TrimSpace(line), "!"); negated && strings.Contains(got, "\n"+start) {
					t.Errorf("a line starts with %q", start)
				} else if !negated && !strings.Contains(got, "\n"+line) {
					t.Errorf("no line is %q", line)
				}
			}
			if t.Failed() {
				t.Log(got)
			}
		})
	}
}

func scanned(t *testing.T, files ...txtar.File) (*Estate, []*Answers) {
	t.Helper()
	t.Chdir(t.TempDir())
	sourcetest.Write(t, ".", files...)
	paths, _ := os.ReadFile("scan")
	result, err := analyze.Run(t.Context(), analyze.Options{Paths: strings.Fields(string(paths)), AllowEmpty: true})
	if err != nil {
		t.Fatal(err)
	}
	estate, err := Scan(result)
	if err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile("answers.yaml")
	groups, err := ParseAnswers("answers.yaml", content)
	if err != nil {
		t.Fatal(err)
	}
	return estate, groups
}

func outline(report *Report) string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, "\n"+format, args...) }
	for _, g := range report.Proposed {
		line("proposed %s: %v; favours %s", g.Name, g.Paths, g.Favours)
	}
	if report.Summary.Headline != "" {
		line("headline: %s", report.Summary.Headline)
		line("estate: %s", report.Summary.Estate)
	}
	for i, concern := range report.Summary.Risks {
		line("concern %d: %s", i+1, concern.Title)
	}
	for _, action := range report.Summary.Actions {
		line("action: %s", action.Text)
	}
	for _, question := range report.Questions {
		for _, answer := range question.Answers {
			line("question %s %v: %s", question.Key, answer.Value, answer.Leads)
		}
	}
	for _, g := range report.Groups {
		line("group %s: %s; owns %v", g.Name, g.Headline, g.Resources)
		line("reason %s: %s", g.Name, g.Reason)
		line("work %s: %s", g.Name, g.Work)
		for _, fact := range g.Facts {
			line("fact %s %s: %s %v %s", g.Name, fact.Key, fact.Source, fact.Value, strings.TrimSpace(fact.Location.String()+" "+fact.Hint))
		}
		for _, caveat := range g.Caveats {
			line("caveat %s %s: %s", g.Name, caveat.Tool, caveat.ID)
		}
	}
	for _, highlight := range report.Facts.Highlights {
		line("highlight: %s", highlight.Text)
	}
	for _, p := range report.Facts.Projects {
		line("project %s: %d resources, %d lines, %s, %d clear, %d encrypted", p.Path, p.Resources, p.Lines, p.Backend, p.Secrets.Clear, p.Secrets.Encrypted)
	}
	for _, s := range report.Facts.Shapes {
		line("shape %s %s: %d uses, %d alike, %d resources, %v", s.Kind, s.Name, s.Instances, s.Alike, s.Resources, s.Varying)
	}
	for _, workaround := range report.Facts.Workarounds {
		line("strain %s: %v", workaround.Kind, workaround.Locations)
	}
	for _, link := range report.Ownership.Links {
		line("link %s: %s is %v", link.From.Path, link.Target, link.To)
	}
	for _, c := range report.Spike {
		line("spike %s: measured %v, %d trial steps", c.Tool, c.Measured, len(c.Trial))
		line("replacement %s: %s", c.Tool, c.Replacement.Here)
	}
	for _, move := range report.Migration {
		line("move %s: %s to %s %v", move.Group, move.From, move.To, move.Projects)
		for _, caution := range move.Cautions {
			line("caution: %s", caution)
		}
		for _, step := range move.Steps {
			line("check: %s", step.Check.Command)
		}
	}
	for _, risk := range report.Risks {
		line("risk %s: %s", risk.ID, risk.Level)
	}
	for _, note := range report.Notes {
		line("note: %s", note)
	}
	line("ungrouped: %v\n", report.Ownership.Ungrouped)
	return out.String()
}

// The Pulumi graphs are written out, so that the test needs no runtime.
func TestPulumiComponentsSecretsAndStackReferences(t *testing.T) {
	tree := sourcetest.Tree(t, "-- net/Pulumi.yaml --\nname: network\n")
	reference := func(project, dir string) analyze.Link {
		link := &model.Link{Kind: model.StackReference, Target: model.StateName{Backend: model.PulumiBackend, Name: project}}
		link.To = model.LinkEnd{Tool: model.Pulumi, Path: dir}
		return analyze.Link{From: model.LinkEnd{Tool: model.Pulumi, Path: "app"}, Link: link}
	}
	links := []analyze.Link{reference("network", "net"), reference("network", "net"), reference("keys", ""), reference("app", "app"), reference(model.Wildcard, "")}
	holding := func(marked bool) model.Values { return model.Values{Secrets: []model.Secret{{Marked: marked}}} }
	graph := &model.Graph{
		Resources: []*model.Resource{
			{Address: "a", Type: "acme:index:Site", Mode: model.Component}, {Address: "a1", Type: "acme:index:Page", Parent: "a", Values: holding(true)},
			{Address: "b", Type: "acme:index:Site", Mode: model.Component}, {Address: "b1", Type: "acme:index:Page", Parent: "b", Values: holding(false)},
			{Address: "word", Type: "acme:index:Word"},
		},
	}
	unmarked := model.Finding{Rule: unmarkedSecretRule, Tool: model.Pulumi, Project: "app", Address: "word"}
	estate, err := Scan(&analyze.Result{Root: tree.Root, Paths: []string{"."}, Findings: []model.Finding{unmarked}, Links: links, Projects: []*analyze.Project{
		{Project: model.Project{Tool: model.Pulumi, Path: "app"}, Environments: []*analyze.Environment{{Graph: graph}}},
		{Project: model.Project{Tool: model.Pulumi, Path: "net"}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	want := `
highlight: The component acme:index:Site is used 2 times, each making the same resource.
highlight: Pulumi keeps the secrets of 2 resources unencrypted in state.
highlight: A change to the outputs of net reaches app, and its own plan does not show that.
project app: 3 resources, 0 lines, set at login, 2 clear, 1 encrypted
project net: 0 resources, 0 lines, , 0 clear, 0 encrypted
shape component acme:index:Site: 2 uses, 2 alike, 1 resources, []
link app: network is &{net pulumi}
link app: keys is <nil>
link app:  is <nil>
ungrouped: []
`
	if diff := cmp.Diff(want, outline(&Report{Facts: estate.facts, Ownership: Ownership{Links: estate.links}})); diff != "" {
		t.Error(diff)
	}
}

// A script answers by key, and ends the input at the first key that it lacks.
type script map[string]any

func (s script) Choose(_ *Group, question Question) (any, error) {
	value, known := s[question.Key]
	if !known {
		return nil, io.EOF
	}
	return value, nil
}

func (script) Languages(*Group) ([]string, error) { return nil, io.EOF }

func TestProposedAnswersGiveTheProposedGroups(t *testing.T) {
	estate, _ := scanned(t,
		txtar.File{Name: "true/main.tf", Data: []byte(`resource "aws_vpc" "main" {}`)},
		txtar.File{Name: "true/nested/main.tf", Data: []byte(`resource "aws_db_instance" "main" {}`)},
		txtar.File{Name: "a: b #c/main.tf", Data: []byte(`resource "aws_db_instance" "main" {}`)})
	proposed, err := estate.Build(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	groups, err := ParseAnswers("answers.yaml", []byte(proposed.ProposedAnswers))
	if err != nil {
		t.Fatal(err)
	}
	answered, err := estate.Build(t.Context(), groups)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, g := range answered.Groups {
		got = append(got, fmt.Sprint(g.Name, ": ", g.Headline, g.Projects, g.Missing))
	}
	want := []string{"Foundation: Keep OpenTofu[{true opentofu} {true/nested opentofu}] []", "Data: Keep OpenTofu[{a: b #c opentofu}] []"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnInterviewStopsOnceNothingCanChange(t *testing.T) {
	estate, groups := scanned(t, txtar.File{Name: "answers.yaml", Data: []byte("groups: [{name: hosts}]")})
	if err := estate.Interview(t.Context(), groups, script{keyHosts: true}); err != nil {
		t.Errorf("it asked on: %v", err)
	}
	if diff := cmp.Diff(map[string]any{keyHosts: true}, groups[0].Values); diff != "" {
		t.Error(diff)
	}
}
