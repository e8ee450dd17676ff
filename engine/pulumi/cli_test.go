//go:build unix

package pulumi

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// standIn puts the oracle on PATH as pulumi, since the real CLI has no language host here.
func (o *oracle) standIn() {
	dir := o.t.TempDir()
	wrapper := fmt.Sprintf("#!/bin/sh\nexec env '%s' '%s' \"$@\" --client %s\n", strings.Join(o.env, "' '"), o.pulumi, o.client)
	if err := os.WriteFile(filepath.Join(dir, "pulumi"), []byte(wrapper), 0o700); err != nil {
		o.t.Fatal(err)
	}
	o.t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestPlanFromTheRealEngine(t *testing.T) {
	const prelude = `const { RandomString } = require("@pulumi/random");
new RandomString("kept", { length: 4 });
`
	tree, real := script(t, prelude+`new RandomString("longer", { length: 4 }); new RandomString("gone", { length: 9 });
new RandomString("guarded", { length: 4 }, { protect: true });`), newOracle(t)
	real.init(tree.Root)
	real.up(tree.Root)
	real.standIn()
	head := prelude + `new RandomString("longer", { length: 5 });
new RandomString("guarded", { length: 4 }, { protect: true });
`
	if err := os.WriteFile(tree.Abs("index.js"), []byte(head), 0o600); err != nil {
		t.Fatal(err)
	}
	frontend := New(tree, engine.Options{CLI: true})
	// An evaluation that reached nothing, as for .NET, leaves all to the preview.
	evaluated := &model.Graph{Environment: "dev", Gaps: []model.Gap{{Code: "unsupported-runtime", Hides: []string{""}}}}
	plan, err := frontend.(engine.Planner).Plan(t.Context(), engine.Request{Project: frontend.Discover()[0], Environment: "dev"}, evaluated)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, step := range plan.Steps {
		var changes []string
		for _, change := range step.Changes {
			changes = append(changes, fmt.Sprint(change.Path, " ", change.Certain, " ", change.Forces))
		}
		got[step.Resource().Name] = fmt.Sprint(step.Action, " ", step.CreateFirst, " ", changes, " ", step.Resource().Inputs["length"])
	}
	want := map[string]string{"kept": "same false [] 4", "guarded": "same false [] 4", "longer": "replace true [length true true] 5", "gone": "delete false [] 9"}
	if diff := cmp.Diff(want, got); diff != "" || len(plan.Graph.Gaps) > 0 {
		t.Errorf("steps (-want +got):\n%s%+v", diff, plan.Graph.Gaps)
	}
	if at := named(t, plan.Graph, "longer").Location.String(); at != "index.js:3:1" {
		t.Errorf("the resource is at %s", at)
	}
}
