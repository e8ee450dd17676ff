package config_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

func load(t *testing.T, files string) *config.Module {
	t.Helper()
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(files)), dir); err != nil {
		t.Fatal(err)
	}
	tree, err := source.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	m := config.NewLoader(tree).Module(".")
	for _, problem := range m.Problems {
		t.Fatal(problem.Message)
	}
	return m
}

func TestOverridesReplaceRequirements(t *testing.T) {
	m := load(t, `
-- main.tf --
terraform {
  required_version = ">= 1.0"
  required_providers {
    aws    = { source = "hashicorp/aws", version = "~> 5.0", configuration_aliases = [aws.west] }
    google = { source = "hashicorp/google", version = "~> 5.0" }
    random = "~> 3.0"
  }
}
-- override.tf.json --
{"terraform": {"required_version": ">= 1.6", "required_providers": {"google": {"configuration_aliases": ["google.eu"]}}}}
`)
	want := map[string]config.RequiredProvider{
		"aws":    {Source: "hashicorp/aws", Version: "~> 5.0", Aliases: []string{"west"}},
		"google": {Aliases: []string{"eu"}},
		"random": {Version: "~> 3.0"},
	}
	if diff := cmp.Diff(want, m.RequiredProviders) + cmp.Diff([]string{">= 1.6"}, m.RequiredVersions); diff != "" {
		t.Error(diff)
	}
}

func TestEscapedArgumentsAreNoMetaArguments(t *testing.T) {
	m := load(t, `
-- main.tf --
resource "a_b" "c" {
  for_each = {}
  _ {
    count = 2
    name  = "x"
  }
}
`)
	block := m.Resources.Get("a_b.c")
	meta := map[string]bool{}
	for _, argument := range block.Attributes {
		meta[argument.Name] = block.IsMetaArgument(argument)
	}
	if diff := cmp.Diff(map[string]bool{"for_each": true, "count": false, "name": false}, meta); diff != "" {
		t.Error(diff)
	}
	if block.Expr("count") != nil || block.Expr("name") == nil || len(block.Blocks) > 0 {
		t.Error("the escaping block is not merged as the provider's content")
	}
}

func TestFeaturesOfOneTool(t *testing.T) {
	const tofu, terraform, both = "tofu", "terraform", ""
	for text, want := range map[string]string{
		`locals { a = tofu.workspace }`:                                    tofu,
		`locals { a = urldecode("a") }`:                                    tofu,
		`language {}`:                                                      tofu,
		"terraform {\nbackend \"s3\" { bucket = var.a }\n}":                tofu,
		"module \"m\" {\nlifecycle { enabled = true }\n}":                  tofu,
		"variable \"a\" {}\nmodule \"m\" { source = var.a }":               tofu,
		"variable \"a\" { const = true }\nmodule \"m\" { source = var.a }": both,
		`locals { a = "convert(tofu.workspace)" }`:                         both,
		`locals { a = convert(1, string) }`:                                terraform,
		`output "a" { type = string }`:                                     terraform,
		`action "a_b" "c" {}`:                                              terraform,
	} {
		m := load(t, "-- main.tf --\n"+text)
		if m.UsesTofuFeatures() != (want == tofu) || m.UsesTerraformFeatures() != (want == terraform) {
			t.Errorf("%s: OpenTofu's %t, Terraform's %t", text, m.UsesTofuFeatures(), m.UsesTerraformFeatures())
		}
	}
}
