package pulumi

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/record"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A summary is what both engines say of a resource.
type summary struct {
	Parent          string
	Dependencies    []string
	Secret          []string
	Protect, Retain bool
	// InFirstPreview is false for a resource that is made in a callback. Unknown is empty then.
	InFirstPreview bool
	Unknown        []string
}

func summarize(resource *model.Resource) *summary {
	return &summary{
		Parent: resource.Parent, Dependencies: slices.Sorted(slices.Values(resource.Dependencies)), Secret: markedPaths(resource.Values),
		Protect: resource.Lifecycle.Protect, Retain: resource.Lifecycle.Retain,
	}
}

// TestSameGraphAsTheRealEngine takes the real unknowns from a first preview, and the rest from the state after an update.
func TestSameGraphAsTheRealEngine(t *testing.T) {
	files, _ := filepath.Glob("testdata/differential/*.txtar")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			archive, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			tree, real := withSDKs(t, string(archive)), newOracle(t)
			real.init(tree.Root)
			first, err := record.ParsePreview(real.preview(tree.Root))
			if err != nil {
				t.Fatal(err)
			}
			real.up(tree.Root)
			state, err := record.ReadState("state.json", real.run(tree.Root, "stack", "export"))
			if err != nil || len(state.Resources) == 0 {
				t.Fatalf("the state is empty: %v", err)
			}
			ours := evaluate(t, tree, nil)
			if diff := cmp.Diff(realSummaries(state, first), ourSummaries(ours), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("(-real +ours):\n%s", diff)
			}
			for _, step := range engine.Diff(model.Pulumi, state, ours).Steps {
				if step.Action != model.Same && step.Certain {
					t.Errorf("against its own state, %s is %s for %v", step.Resource().Name, step.Action, step.Changes)
				}
			}
		})
	}
}

func realSummaries(state *model.Graph, first *record.Preview) map[string]*summary {
	summaries := map[string]*summary{}
	for _, resource := range state.Resources {
		summaries[resource.Address] = summarize(resource)
	}
	for _, step := range first.Steps {
		if s := summaries[step.URN]; s != nil {
			s.InFirstPreview, s.Unknown = true, unknownPaths(step.NewState.Model().Values)
			// A preview does not show whether a secret is known.
			s.Unknown = slices.DeleteFunc(s.Unknown, func(path string) bool { return slices.Contains(s.Secret, path) })
		}
	}
	return summaries
}

func ourSummaries(g *model.Graph) map[string]*summary {
	summaries := map[string]*summary{}
	for _, resource := range g.Resources {
		s := summarize(resource)
		s.InFirstPreview = !slices.ContainsFunc(g.Facts, func(fact *model.Fact) bool {
			return fact.Kind() == "resource_in_callback" && fact.Address == resource.Address
		})
		if s.InFirstPreview {
			s.Unknown = slices.DeleteFunc(unknownPaths(resource.Values), func(path string) bool { return slices.Contains(s.Secret, path) })
		}
		summaries[resource.Address] = s
	}
	return summaries
}
