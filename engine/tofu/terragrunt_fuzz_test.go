package tofu_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/tofu"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// Whatever a unit and the file that it may include say, evaluation ends without a panic, and with
// inputs that can be written as JSON.
func FuzzTerragrunt(f *testing.F) {
	accepted, err := txtar.ParseFile("internal/terragrunt/testdata/accepted.txtar")
	if err != nil {
		f.Fatal(err)
	}
	root := "locals { stage = \"dev\" }\ninputs = { name = path_relative_to_include() }\n"
	for _, file := range accepted.Files {
		if strings.HasSuffix(file.Name, "/terragrunt.hcl") {
			f.Add(string(file.Data), root)
		}
	}
	estate := sourcetest.Tree(f, files("unit/main.tf", `variable "name" {}`+"\n"+`resource "terraform_data" "a" { input = var.name }`))
	f.Fuzz(func(t *testing.T, unit, root string) {
		tree := estate.With(map[string][]byte{"unit/terragrunt.hcl": []byte(unit + "\n"), "root.hcl": []byte(root + "\n")})
		frontend := tofu.New(tree, engine.Options{})
		for _, project := range frontend.Discover() {
			for _, graph := range frontend.Evaluate(t.Context(), engine.Request{Project: project, Schemas: provider.New()}) {
				for _, resource := range graph.Resources {
					if _, err := json.Marshal(resource.Inputs); err != nil {
						t.Error(err)
					}
				}
			}
		}
	})
}
