package reports

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// markup is a name with the syntax of every format in it.
const markup = "x</td><script>a()</script><img src=b>[c](https://example.org) **d** `e` ``` | \"]]> &amp; %0A\x1b[31m\u202e\r\n::error::f\n# g"

func resultNamed(name string) *analyze.Result {
	at := model.Location{File: name, Line: 1}
	finding := model.Finding{
		Rule: "fixed-name", Severity: model.Warning, Message: name, Fix: name, Tool: model.Pulumi, Project: name, Address: name, New: true,
		Environments: []string{name}, Others: []string{name}, Location: at, Related: []model.Related{{Message: name, Location: at}}, Excerpt: name,
	}
	gap := model.Gap{Code: "crashed", Reason: name, Remedy: name, Location: at}
	return &analyze.Result{
		Root: ".", Paths: []string{"."}, Findings: []model.Finding{finding}, Suppressed: []analyze.Suppressed{{Finding: finding, Reason: name}},
		Projects: []*analyze.Project{{Project: model.Project{Path: name, Tool: model.Pulumi}, Status: model.Partial, Gaps: []model.Gap{gap}}},
	}
}

// elements returns the names of a page's elements, in order, and its text.
func elements(t testing.TB, page string) (names []string, text string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		if node.Type == html.TextNode {
			text += node.Data
		} else if node.Type == html.ElementNode && node.Data != "wbr" && node.Data != "br" {
			names = append(names, node.Data)
		}
	}
	return names, text
}

// rendered is what GitHub would make of Markdown, if it did not filter HTML.
func rendered(t testing.TB, markdown string) string {
	t.Helper()
	var page strings.Builder
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
	if err := converter.Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func assertNoControls(t *testing.T, text string) {
	t.Helper()
	if strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) }) {
		t.Errorf("a control character got through: %q", text)
	}
}

func assertSameElements(t *testing.T, harmless, marked string) {
	t.Helper()
	want, _ := elements(t, harmless)
	got, text := elements(t, marked)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("a name changed the page's elements:\n%s", diff)
	}
	if !strings.Contains(text, "<script>a()</script><img src=b>[c](https://example.org) **d** `e`") {
		t.Errorf("the name is not there to read in %q", text)
	}
}

func TestMarkupInANameStaysText(t *testing.T) {
	marked := resultNamed(markup)
	for _, format := range []string{"table", "github", "junit", "markdown"} {
		assertNoControls(t, checkAs(t, format, marked))
	}
	t.Run("markdown", func(t *testing.T) {
		assertSameElements(t, rendered(t, checkAs(t, "markdown", resultNamed("a\nb"))), rendered(t, checkAs(t, "markdown", marked)))
	})
	t.Run("github", func(t *testing.T) {
		if out := checkAs(t, "github", marked); strings.Count(out, "\n") != 3 || !strings.Contains(out, "%250A") {
			t.Errorf("want a line each for the finding, the gap and the summary, got %q", out)
		}
	})
	t.Run("gitlab", func(t *testing.T) { assertNoControls(t, gitlabIssues(t, marked)[0].Description) })
	t.Run("sarif", func(t *testing.T) {
		text := *validSARIF(t, marked).Results[0].Message.Text
		assertNoControls(t, text)
		if !strings.Contains(text, `\[c\](https`) {
			t.Errorf("a link got through: %q", text)
		}
	})
	t.Run("junit", func(t *testing.T) {
		known := []string{"testsuites", "testsuite", "testcase", "failure", "skipped"}
		for decoder := xml.NewDecoder(strings.NewReader(checkAs(t, "junit", marked))); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				return
			}
			if start, ok := token.(xml.StartElement); err != nil || ok && !slices.Contains(known, start.Name.Local) {
				t.Fatalf("got %v, %v", token, err)
			}
		}
	})
}

func TestAnyTextSurvivesMarkdown(t *testing.T) {
	pieces := rapid.SampledFrom(slices.Concat(strings.Split("\\`*_[]()<>~&#$|!-+=.:/ 1a", ""), []string{"www", "http", "&lt;", "  "}))
	rapid.Check(t, func(r *rapid.T) {
		text := "a" + strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(r, "pieces"), "") + "z"
		text = text[rapid.IntRange(0, 1).Draw(r, "start"):]
		page := &document{}
		page.paragraph(prose(text))
		page.list(false, []phrase{{prose(text)}})
		page.table([][]phrase{{{prose(text)}, {code(text)}}}, "h", "h")
		var markdown strings.Builder
		if err := page.writeMarkdown(&markdown); err != nil {
			r.Fatal(err)
		}
		names, got := elements(t, rendered(t, markdown.String()))
		if want := "html head body p ul li table thead tr th th tbody tr td td code"; strings.Join(names, " ") != want {
			r.Fatalf("%q gave the elements %v", markdown.String(), names)
		}
		if diff := cmp.Diff(strings.Fields(strings.Join([]string{text, text, "h h", text, text}, " ")), strings.Fields(got)); diff != "" {
			r.Fatalf("%q reads otherwise:\n%s", markdown.String(), diff)
		}
	})
}
