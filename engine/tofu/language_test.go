package tofu_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

func archives(t *testing.T, dir string, run func(t *testing.T, archive string)) {
	files, _ := filepath.Glob(filepath.Join("testdata", dir, "*.txtar"))
	if len(files) == 0 {
		t.Fatal("no archives in " + dir)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			run(t, string(content))
		})
	}
}

// Each archive is planned by the real tofu, and states no result. Header lines that start with
// "-var" are flags for both.
func TestLanguageAgreesWithTofu(t *testing.T) {
	archives(t, "language", func(t *testing.T, archive string) {
		tree := sourcetest.Tree(t, archive)
		var flags []string
		var options engine.Options
		for line := range strings.Lines(string(txtar.Parse([]byte(archive)).Comment)) {
			line = strings.TrimSpace(line)
			if pair, is := strings.CutPrefix(line, "-var="); is {
				flags, options.Vars = append(flags, line), append(options.Vars, pair)
			} else if file, is := strings.CutPrefix(line, "-var-file="); is {
				flags, options.VarFiles = append(flags, line), append(options.VarFiles, tree.Abs(file))
			}
		}
		graph := evaluateTree(t, tree, options, engine.Request{})
		real := newOracle(t, tree.Root)
		real.run("init")
		compareWithPlan(t, graph, changesIn(t, real.plan(flags...)))
	})
}

func compareWithPlan(t *testing.T, graph *model.Graph, changes map[string]plannedChange) {
	t.Helper()
	for _, gap := range graph.Gaps {
		t.Errorf("gap at %s: %s", gap.Location, gap.Reason)
	}
	var addresses []string
	for _, resource := range graph.Resources {
		addresses = append(addresses, resource.Address)
		if change, planned := changes[resource.Address]; planned {
			compareResource(t, resource, change)
		}
	}
	slices.Sort(addresses)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(changes)), addresses); diff != "" {
		t.Errorf("addresses (-tofu +ours):\n%s", diff)
	}
}

// compareResource demands, of each argument that is set, the same values, unknowns and marks.
func compareResource(t *testing.T, resource *model.Resource, planned plannedChange) {
	t.Helper()
	ours := asJSON(t, resource.Inputs)
	for _, unknown := range resource.Unknown {
		ours = label(ours, unknown.Path, "(unknown)")
	}
	for _, secret := range resource.Secrets {
		if secret.Marked {
			ours = label(ours, secret.Path, "(sensitive)")
		}
	}
	theirs := planned.Change.After
	theirs = labelFlagged(theirs, planned.Change.AfterUnknown, nil, "(unknown)")
	theirs = labelFlagged(theirs, planned.Change.AfterSensitive, nil, "(sensitive)")
	if resource.Type != "terraform_data" {
		theirs = onlyKeysOf(ours, theirs)
	}
	for name, value := range ours.(map[string]any) {
		if diff := cmp.Diff(theirs.(map[string]any)[name], value); diff != "" {
			t.Errorf("%s.%s (-tofu +ours):\n%s", resource.Address, name, diff)
		}
	}
}

// onlyKeysOf drops from nested blocks what the provider added to them.
func onlyKeysOf(ours, theirs any) any {
	ourFields, _ := ours.(map[string]any)
	ourItems, _ := ours.([]any)
	switch theirs := theirs.(type) {
	case map[string]any:
		maps.DeleteFunc(theirs, func(key string, _ any) bool { return ourFields[key] == nil })
		for key := range theirs {
			theirs[key] = onlyKeysOf(ourFields[key], theirs[key])
		}
	case []any:
		for i := range min(len(theirs), len(ourItems)) {
			theirs[i] = onlyKeysOf(ourItems[i], theirs[i])
		}
	}
	return theirs
}

func label(tree any, path model.Path, text string) any {
	if len(path) == 0 {
		return text
	}
	switch holder := tree.(type) {
	case map[string]any:
		key := fmt.Sprint(path[0])
		holder[key] = label(holder[key], path[1:], text)
	case []any:
		index := path[0].(int)
		holder[index] = label(holder[index], path[1:], text)
	}
	return tree
}

func labelFlagged(tree, flags any, path model.Path, text string) any {
	switch flags := flags.(type) {
	case bool:
		if flags {
			return label(tree, path, text)
		}
	case map[string]any:
		for key, inner := range flags {
			tree = labelFlagged(tree, inner, path.Child(key), text)
		}
	case []any:
		for index, inner := range flags {
			tree = labelFlagged(tree, inner, path.Child(index), text)
		}
	}
	return tree
}
