package decision

import (
	"testing"
	"time"

	"github.com/open-policy-agent/opa/v1/tester"
)

func TestTable(t *testing.T) {
	modules, store, err := tester.Load([]string{"."}, nil)
	if err != nil {
		t.Fatal(err)
	}
	// The runner's default limit of five seconds would make this a timed test.
	results, err := tester.NewRunner().SetStore(store).SetModules(modules).SetTimeout(time.Hour).RunTests(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	ran := 0
	for result := range results {
		ran++
		if !result.Pass() {
			t.Errorf("%s", result)
		}
	}
	if ran == 0 {
		t.Error("no Rego test ran")
	}
}
