package tofu_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/tofu"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

func TestValuesElsewhere(t *testing.T) {
	const main = "variable \"v\" { default = \"\" }\nvariable \"w\" { default = \"\" }\nresource \"a_b\" \"c\" { v = \"${var.v}${var.w}\" }"
	const atlantis = `projects:
  - {name: app-blue, dir: app, workspace: blue}
  - {name: green, dir: app, workflow: green}
workflows:
  green: {plan: {steps: [init, {plan: {extra_args: [-var-file, ../values/$PROJECT_NAME.tfvars]}}]}}`
	for name, test := range map[string]struct {
		files []string
		link  string
		want  map[string]any
	}{
		"named after the root": {
			files: []string{
				"roots/app/main.tf", main, "roots/db/main.tf", main, "variables/common.tf", aVariable,
				"variables/prod/common.tfvars", "v = 0\nw = 1", "variables/prod/app.tfvars", "v = 2", "variables/db/test.tfvars", "v = 3",
				"variables/test/common.tfvars", "w = 4", "variables/test/app.tfvars", "# Nothing of its own.",
			},
			want: map[string]any{"roots/app prod": "21", "roots/app test": "4", "roots/db test": "3"},
		},
		"beside the only root that fits": {
			files: []string{"app/main.tf", main, "envs/blue.tfvars", "v = 1", "envs/other.tfvars", "x = 1"},
			want:  map[string]any{"app blue": "1"},
		},
		"beside two that fit": {
			files: []string{"app/main.tf", main, "db/main.tf", main, "envs/blue.tfvars", "v = 1"},
			want:  map[string]any{"app default": "", "db default": ""},
		},
		"behind a link": {
			files: []string{"app/main.tf", main, "shared/deep/blue.tfvars", "v = 1"}, link: "../shared/deep",
			want: map[string]any{"app blue": "1"},
		},
		"in atlantis.yaml": {
			files: []string{"atlantis.yaml", atlantis, "app/main.tf", main, "app/env/blue.tfvars", "v = 1", "values/green.tfvars", "v = 2"},
			want:  map[string]any{"app blue": "1", "app green": "2"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tree := sourcetest.Tree(t, files(test.files...))
			if test.link != "" {
				if err := os.Symlink(filepath.FromSlash(test.link), tree.Abs("app/envs")); err != nil {
					t.Skip(err)
				}
			}
			tree, err := source.Open(tree.Root)
			if err != nil {
				t.Fatal(err)
			}
			frontend, got := tofu.New(tree, engine.Options{}), map[string]any{}
			for _, project := range frontend.Discover() {
				for _, graph := range frontend.Evaluate(t.Context(), engine.Request{Project: project}) {
					got[project.Path+" "+graph.Environment] = nil
					for _, resource := range graph.Resources {
						got[project.Path+" "+graph.Environment] = resource.Inputs["v"]
					}
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
