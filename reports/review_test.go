package reports

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/analyze/toolchoice"
	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

func reviewOf(t *testing.T, result *analyze.Result, groups []*toolchoice.Answers) *toolchoice.Report {
	t.Helper()
	estate, err := toolchoice.Scan(result)
	if err != nil {
		t.Fatal(err)
	}
	report, err := estate.Build(t.Context(), groups)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func reviewOfExamples(t *testing.T) *toolchoice.Report {
	t.Helper()
	result, err := analyze.Run(t.Context(), analyze.Options{Paths: []string{"../examples"}, Engine: engine.Options{NoExec: true}})
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile("../examples/answers.yaml")
	if err != nil {
		t.Fatal(err)
	}
	groups, err := toolchoice.ParseAnswers(filepath.ToSlash(filepath.Join(result.Paths[0], "answers.yaml")), content)
	if err != nil {
		t.Fatal(err)
	}
	return reviewOf(t, result, groups)
}

func reviewAs(t *testing.T, format string, report *toolchoice.Report) string {
	t.Helper()
	var out strings.Builder
	if err := ReviewFormats[format](&out, report, "", Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestMarkupInAReviewStaysText(t *testing.T) {
	named := func(name string) *toolchoice.Report {
		values := map[string]any{"changed_by": "many-teams", "plan_review": "optional", "production_cluster": true}
		report := reviewOf(t, resultNamed(name), []*toolchoice.Answers{{Name: name, Tool: model.Pulumi, Values: values, Languages: []string{name}}})
		at, from := model.Location{File: name, Line: 1}, toolchoice.ProjectRef{Path: name, Tool: model.Pulumi}
		report.Repository.Name = name
		report.Ownership.Links = []toolchoice.Link{{From: from, Target: name, Location: at}, {From: from, To: &toolchoice.ProjectRef{Path: name + "/up"}}}
		report.Facts.Shapes = []toolchoice.Shape{{Name: name, Varying: []string{name}, Location: at}}
		return report
	}
	harmless, marked := named("a\nb\nc"), named(markup)
	for _, format := range []string{"table", "markdown", "html"} {
		assertNoControls(t, reviewAs(t, format, marked))
	}
	assertSameElements(t, reviewAs(t, "html", harmless), reviewAs(t, "html", marked))
	assertSameElements(t, rendered(t, reviewAs(t, "markdown", harmless)), rendered(t, reviewAs(t, "markdown", marked)))
}

func TestAReviewIsTheSameEachTimeAndFitsTheTerminal(t *testing.T) {
	first, second := reviewOfExamples(t), reviewOfExamples(t)
	for format := range ReviewFormats {
		if diff := cmp.Diff(reviewAs(t, format, first), reviewAs(t, format, second)); diff != "" {
			t.Errorf("%s:\n%s", format, diff)
		}
	}
	for _, width := range []int{pageWidth, 80} {
		var out strings.Builder
		if err := ReviewFormats["table"](&out, first, "", Options{Width: width, Verbose: true}); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(out.String()) {
			// A command stays on one line, to be pasted.
			if twwidth.Width(strings.TrimSpace(line)) > width && !strings.HasPrefix(line, "       ") {
				t.Errorf("wider than %d: %s", width, line)
			}
		}
	}
}

func TestTheFirstPageNamesNoKeyOfTheAnswersFile(t *testing.T) {
	for _, report := range []*toolchoice.Report{reviewOfExamples(t), reviewOf(t, resultNamed("shop"), nil)} {
		page, _, _ := strings.Cut(reviewAs(t, "markdown", report), "## 2. Facts")
		if key := regexp.MustCompile(`[a-z]+_[a-z]+`).FindString(page); key != "" || !strings.Contains(page, "Open questions") {
			t.Errorf("it names %q, or asks nothing:\n%s", key, page)
		}
	}
}

func TestTheDiagramOfManyLinksStaysSmall(t *testing.T) {
	report := reviewOf(t, resultNamed("shop"), nil)
	project := func(i int) *toolchoice.ProjectRef { return &toolchoice.ProjectRef{Path: fmt.Sprint("project", i)} }
	for reader := range 40 {
		for read := range reader / 2 {
			report.Ownership.Links = append(report.Ownership.Links, toolchoice.Link{From: *project(reader), To: project(read)})
		}
	}
	_, chart, _ := strings.Cut(reviewAs(t, "markdown", report), "```mermaid")
	if arrows := strings.Count(chart, "==>"); arrows != maxMostRead+1 || !strings.Contains(chart, "12 other projects") {
		t.Errorf("%d arrows:\n%.800s", arrows, chart)
	}
}

func TestHTMLInABrowser(t *testing.T) {
	chromium := tooltest.Need(t, "chromium")
	dir := t.TempDir()
	text, err := os.ReadFile("testdata/measure.html")
	if err != nil {
		t.Fatal(err)
	}
	harness := strings.ReplaceAll(string(text), "THE PAGE", html.EscapeString(reviewAs(t, "html", reviewOfExamples(t))))
	if err := os.WriteFile(filepath.Join(dir, "page.html"), []byte(harness), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--dump-dom", filepath.Join(dir, "page.html"),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, args...).Output()
	measured := regexp.MustCompile(`<pre>(.+)</pre>`).FindSubmatch(dom)
	if err != nil || measured == nil {
		t.Fatalf("%v\n%.500s", err, dom)
	}
	type view struct {
		Dark, ScrollsSideways                                bool
		Sections, Diagrams, FaintTexts, SpilledLabels, Loads int
	}
	var got []view
	if err := json.Unmarshal(measured[1], &got); err != nil {
		t.Fatal(err)
	}
	light, dark := view{Sections: 8, Diagrams: 2}, view{Dark: true, Sections: 8, Diagrams: 2}
	if diff := cmp.Diff([]view{light, dark, light}, got); diff != "" {
		t.Errorf("wide and light, wide and dark, narrow:\n%s", diff)
	}
}
