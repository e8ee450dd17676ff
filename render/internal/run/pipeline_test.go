package run

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// What the functions render is compared with the real ones in package standalone. These tests are
// of what the real ones do not have: places, kinds of failure, limits and versions.

type object = function.Object

// A fixture is a Composition in a repository. Its text names lines with comments such as "# at: base".
type fixture struct {
	*Composition
	text string
}

func parse(t testing.TB, text string) *yamldoc.Doc {
	t.Helper()
	doc, fault := yamldoc.ParseOne("apis/composition.yaml", []byte(text), yamldoc.Kubernetes)
	if fault != nil {
		t.Fatal(fault)
	}
	return doc
}

func value(t testing.TB, text string) object {
	t.Helper()
	parsed, _ := parse(t, text).Value.(object)
	return parsed
}

// compile takes what stands under spec, and further files as pairs of a name and a content.
func compile(t testing.TB, options Options, spec string, files ...string) fixture {
	t.Helper()
	text := "metadata: {name: app}\nspec:" + strings.ReplaceAll(spec, "\n", "\n  ")
	root := t.TempDir()
	files = append(files, "apis/composition.yaml", text)
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(root, files[i])
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var err error
	options.Tree, err = source.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	return fixture{Compile(parse(t, text), options), text}
}

// templated returns a pipeline of one inline template, in which NAME: is the name's annotation.
func templated(template string) string {
	template = strings.ReplaceAll(template, "NAME:", "gotemplating.fn.crossplane.io/composition-resource-name:")
	return `
pipeline:
- step: templates
  functionRef: {name: function-go-templating}
  input:
    source: Inline
    inline:
      template: |
        ` + strings.ReplaceAll(strings.TrimPrefix(template, "\n"), "\n", "\n        ") + "\n"
}

func patched(resources string) string {
	return `
pipeline:
- step: patches
  functionRef: {name: function-patch-and-transform}
  input:` + strings.ReplaceAll(resources, "\n", "\n    ") + "\n"
}

func shop() object {
	return object{
		"apiVersion": "example.org/v1", "kind": "App", "metadata": object{"name": "shop", "namespace": "team"},
		"spec": object{"size": "small", "count": int64(2), "tags": object{"team": "shop"}},
	}
}

func (f fixture) run(t testing.TB, in Input) *Output {
	t.Helper()
	if in.XR == nil {
		in.XR = shop()
	}
	return f.Run(t.Context(), in)
}

func (f fixture) render(t testing.TB, in Input) *Output {
	t.Helper()
	out := f.run(t, in)
	if out.Failure != nil {
		t.Fatalf("%v: %s", out.Failure.Location, out.Failure.Message)
	}
	return out
}

// label returns the name of a place's line.
func (f fixture) label(at model.Location) string {
	lines := strings.Split(f.text, "\n")
	if at.File != "apis/composition.yaml" || at.Line < 1 || at.Line > len(lines) {
		return at.String()
	}
	if _, label, found := strings.Cut(lines[at.Line-1], "# at: "); found {
		return label
	}
	return fmt.Sprintf("%s (%s)", at, strings.TrimSpace(lines[at.Line-1]))
}

func expect[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (f fixture) expectFields(t *testing.T, places model.Source, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for path := range want {
		got[path] = f.label(places.Locate(model.ParsePath(path)))
	}
	expect(t, "places", want, got)
}
