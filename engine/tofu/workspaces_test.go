package tofu_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/tofu"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

func TestAMapShowsTheWorkspaces(t *testing.T) {
	const root = `-- main.tf --
terraform {
  backend "s3" {}
}
locals {
  sizes = { dev = "s", prod = "l" }
}
resource "terraform_data" "it" { input = %s }
`
	for expression, want := range map[string]map[string]any{
		`local.sizes[terraform.workspace]`:              {"dev": "s", "prod": "l"},
		`lookup(local.sizes, terraform.workspace, "m")`: {"default": nil},
		`try(local.sizes[terraform.workspace], "m")`:    {"default": nil},
	} {
		frontend := tofu.New(sourcetest.Tree(t, fmt.Sprintf(root, expression)), engine.Options{})
		got := map[string]any{}
		for _, graph := range frontend.Evaluate(t.Context(), engine.Request{Project: frontend.Discover()[0]}) {
			got[graph.Environment] = graph.Resources[0].Inputs["input"]
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", expression, diff)
		}
	}
}
