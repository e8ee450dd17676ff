package policies

import (
	"io/fs"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/tester"
)

// TestRego runs the _test.rego files, under the capabilities that the rules run with.
func TestRego(t *testing.T) {
	modules, stores, err := tester.Load([]string{"."}, func(_ string, info fs.FileInfo, _ int) bool {
		return !info.IsDir() && path.Ext(info.Name()) != ".rego"
	})
	if err != nil {
		t.Fatal(err)
	}
	compiler := ast.NewCompiler().WithCapabilities(Capabilities()).WithStrict(true)
	results, err := tester.NewRunner().SetCompiler(compiler).SetStore(stores).SetModules(modules).SetTimeout(time.Hour).RunTests(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	tested := map[string]bool{}
	for result := range results {
		tested[path.Base(path.Dir(result.Location.File))] = true
		if !result.Pass() {
			t.Errorf("%s: %s %v", result.Location, strings.TrimSpace(result.String()), result.Error)
		}
	}
	library, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range library.Rules {
		if !tested[rule.ID] {
			t.Errorf("rule %s has no test", rule.ID)
		}
	}
}
