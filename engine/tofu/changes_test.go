package tofu_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/tofu"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

// Files under base/ are applied by the real tofu, and those under head/ are then planned. All
// others are in both.
func TestChangesAgreeWithTofu(t *testing.T) {
	archives(t, "changes", func(t *testing.T, archive string) { compareChange(t, archive, true) })
}

func revision(t *testing.T, archive, name, other string) *source.Tree {
	var files []txtar.File
	for _, file := range txtar.Parse([]byte(archive)).Files {
		if !strings.HasPrefix(file.Name, other+"/") {
			files = append(files, txtar.File{Name: strings.TrimPrefix(file.Name, name+"/"), Data: file.Data})
		}
	}
	return sourcetest.Tree(t, string(txtar.Format(&txtar.Archive{Files: files})))
}

// compareChange checks the steps against the base, against the real state, and as read from the real
// plan. With exact, even those against the base that are not certain must be right.
func compareChange(t *testing.T, archive string, exact bool) {
	base, head := revision(t, archive, "base", "head"), revision(t, archive, "head", "base")
	before := evaluateTree(t, base, engine.Options{}, engine.Request{})
	after := evaluateTree(t, head, engine.Options{}, engine.Request{Prior: map[string]*model.Graph{before.Environment: before}})
	for _, gap := range slices.Concat(before.Gaps, after.Gaps) {
		t.Errorf("gap at %s: %s", gap.Location, gap.Reason)
	}

	applied, planned := newOracle(t, base.Root), newOracle(t, head.Root)
	applied.run("init")
	applied.run("apply", "-auto-approve")
	state, err := os.ReadFile(base.Abs("terraform.tfstate"))
	if err == nil {
		err = os.WriteFile(filepath.Join(head.Root, "terraform.tfstate"), state, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	planned.run("init")
	plan := planned.plan()
	want := actionsIn(changesIn(t, plan))

	compareSteps(t, "against the base", want, engine.Diff(model.OpenTofu, before, after).Steps, exact)
	frontend := tofu.New(head, engine.Options{})
	for name, content := range map[string][]byte{"state file": state, "shown state": applied.run("show", "-json")} {
		recorded, err := frontend.(engine.RecordReader).ReadState("state", content)
		if err != nil {
			t.Fatal(err)
		}
		compareSteps(t, "against the "+name, want, engine.Diff(model.OpenTofu, recorded, after).Steps, false)
	}
	read, err := frontend.(engine.PlanReader).ReadPlan(after, plan)
	if err != nil {
		t.Fatal(err)
	}
	compareSteps(t, "from the plan", want, read.Steps, true)
}

func actionsIn(changes map[string]plannedChange) map[string]string {
	actions := map[string]string{}
	for address, change := range changes {
		action := strings.Join(change.Change.Actions, " ")
		if change.Change.Importing != nil {
			action = "import"
		}
		if change.PreviousAddress != "" {
			action += " from " + change.PreviousAddress
		}
		actions[address] = action
	}
	return actions
}

func actionOf(step *model.Step) string {
	action := string(step.Action)
	switch {
	case step.Action == model.Same || step.Action == model.Move:
		action = "no-op"
	case step.Action == model.Replace && step.CreateFirst:
		action = "create delete"
	case step.Action == model.Replace:
		action = "delete create"
	}
	if step.Before != nil && step.After != nil && step.Before.Address != step.After.Address {
		action += " from " + step.Before.Address
	}
	return action
}

func compareSteps(t *testing.T, what string, want map[string]string, steps []*model.Step, exact bool) {
	t.Helper()
	got, certain, right := map[string]string{}, 0, 0
	for _, step := range steps {
		address := step.Resource().Address
		got[address] = actionOf(step)
		if got[address] == want[address] {
			right++
		}
		switch {
		case step.Certain:
			certain++
		case !exact && want[address] != "":
			got[address] = want[address]
		}
	}
	for _, address := range slices.Sorted(maps.Keys(got)) {
		if got[address] == want[address] {
			continue
		}
		t.Errorf("%s: %s: tofu plans %q, ours is %q", what, address, want[address], got[address])
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))); diff != "" {
		t.Errorf("%s: addresses (-tofu +ours):\n%s", what, diff)
	}
	t.Logf("%s: %d steps, %d certain, %d as tofu plans", what, len(steps), certain, right)
	if 2*certain < len(steps) {
		t.Error("most steps are uncertain, so the comparison says little")
	}
}
