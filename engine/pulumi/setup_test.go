package pulumi

import (
	"log"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

const sdkVariable = "IAC_ADVISOR_TEST_SDKS"

// These begin a project's archive. Plain JavaScript spares each run the loading of the compiler.
const (
	javaScriptProject = "-- Pulumi.yaml --\nname: shop\nruntime: {name: nodejs, options: {typescript: false}}\n"
	typeScriptProject = "-- Pulumi.yaml --\nname: shop\nruntime: nodejs\n"
	pythonProject     = "-- Pulumi.yaml --\nname: shop\nruntime: python\n"
	yamlProject       = "-- Pulumi.yaml --\nname: shop\nruntime: yaml\n"
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, hostArgument) {
		log.Fatal(serveAsLanguageHost())
	}
	if dir := os.Getenv(sdkVariable); dir != "" {
		_ = os.Setenv("PATH", filepath.Join(dir, "venv", "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	os.Exit(m.Run())
}

// withSDKs lays an archive out where Node finds the installed SDKs.
func withSDKs(t testing.TB, archive string) *source.Tree {
	t.Helper()
	tooltest.Need(t, "node")
	above := t.TempDir()
	if err := os.Symlink(filepath.Join(tooltest.NeedDir(t, sdkVariable), "node_modules"), filepath.Join(above, "node_modules")); err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(above, "repository")
	sourcetest.Write(t, root, txtar.Parse([]byte(archive)).Files...)
	tree, err := source.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// evaluateWith returns the graph of the first stack of the tree's first project.
func evaluateWith(t testing.TB, tree *source.Tree, options engine.Options, request engine.Request) *model.Graph {
	t.Helper()
	frontend := New(tree, options)
	request.Project = frontend.Discover()[0]
	return frontend.Evaluate(t.Context(), request)[0]
}

// evaluate demands a graph with no gap.
func evaluate(t testing.TB, tree *source.Tree, prior *model.Graph) *model.Graph {
	t.Helper()
	var request engine.Request
	if prior != nil {
		request.Prior = map[string]*model.Graph{prior.Environment: prior}
	}
	g := evaluateWith(t, tree, engine.Options{}, request)
	if len(g.Gaps) > 0 {
		t.Fatalf("there are gaps: %+v", g.Gaps)
	}
	return g
}

func named(t testing.TB, g *model.Graph, name string) *model.Resource {
	t.Helper()
	for _, resource := range g.Resources {
		if resource.Name == name {
			return resource
		}
	}
	t.Fatalf("no resource is called %q; the gaps are %+v", name, g.Gaps)
	return nil
}

func gapCodes(g *model.Graph) []string {
	var codes []string
	for _, gap := range g.Gaps {
		codes = append(codes, gap.Code)
	}
	return codes
}

func unknownPaths(values model.Values) []string {
	var paths []string
	for _, unknown := range values.Unknown {
		paths = append(paths, unknown.Path.String())
	}
	return paths
}

func markedPaths(values model.Values) []string {
	var paths []string
	for _, found := range values.Secrets {
		if found.Marked {
			paths = append(paths, found.Path.String())
		}
	}
	return paths
}
