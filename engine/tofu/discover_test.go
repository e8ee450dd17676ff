package tofu_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/tofu"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

// files makes an archive of names and contents.
func files(pairs ...string) string {
	var archive strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&archive, "-- %s --\n%s\n", pairs[i], pairs[i+1])
	}
	return archive.String()
}

func evaluate(t testing.TB, pairs ...string) *model.Graph {
	t.Helper()
	return evaluateTree(t, sourcetest.Tree(t, files(pairs...)), engine.Options{}, engine.Request{})
}

func calling(source string) string { return fmt.Sprintf("module \"m\" {\n  source = %s\n}\n", source) }

const aVariable = `variable "v" {}`

func TestDiscover(t *testing.T) {
	for name, test := range map[string]struct{ files, want []string }{
		"a module that Terragrunt runs gets its backend from there": {
			[]string{
				"live/a/terragrunt.hcl", `terraform { source = "../../lib//a" }`,
				"shared/b.hcl", `terraform { source = "${get_repo_root()}/../lib//b/" }`,
				"lib/a/main.tf", `provider "aws" {}`, "lib/b/main.tf", `provider "aws" {}`, "lib/c/main.tf", `provider "aws" {}`,
			},
			[]string{"lib/b opentofu reusable", "lib/c opentofu", "live/a opentofu"},
		},
		"a scaffold is no project, but a project may write one": {
			[]string{
				"backstage/main.tf", `locals { name = "${{ values.name }}" }`, "cookiecutter/main.tf", "{% if cookiecutter.queue %}\n{% endif %}",
				"writer/main.tf", `locals { name = "$${{ values.name }}" }`, "broken/main.tf", `locals { name = "${{ secrets.NAME }}" }`,
			},
			[]string{"broken opentofu", "writer opentofu"},
		},
		"provider blocks that stand in for a caller's make no root": {
			[]string{
				"lib/main.tf", "provider \"aws\" {}\nprovider \"aws\" { alias = \"dns\" }\n" + aVariable,
				"root/main.tf", "provider \"aws\" { region = \"eu-west-1\" }\nprovider \"aws\" { alias = \"dns\" }\n" + aVariable,
			},
			[]string{"lib opentofu reusable", "root opentofu"},
		},
		"called modules are no projects": {
			[]string{"a/main.tf", calling(`"../lib"`), "lib/main.tf", calling(`"./in"`), "lib/in/main.tf", aVariable, "spare/main.tf", aVariable},
			[]string{"a opentofu", "spare opentofu reusable"},
		},
		"a source from a local":       {[]string{"main.tf", calling(`"${local.lib}/x"`) + `locals { lib = "./lib" }`, "lib/x/main.tf", ""}, []string{". opentofu"}},
		"a caller with a typo":        {[]string{"main.tf", calling(`"./lib"`) + "{", "lib/main.tf", ""}, []string{". opentofu"}},
		"a ring with no root":         {[]string{"a/main.tf", calling(`"../b"`), "b/main.tf", calling(`"../a"`)}, []string{"a opentofu"}},
		"a Pulumi program's modules":  {[]string{"p/Pulumi.yaml", "runtime: hcl\nmain: src", "p/src/main.tf", `module "m" { source = "../../m" }`, "m/main.tf", "", "q/main.tf", ""}, []string{"q opentofu"}},
		"a Pulumi project's folder":   {[]string{"p/Pulumi.yaml", "runtime: hcl", "p/main.tf", "", "q/Pulumi.yaml", "runtime: go", "q/main.tf", ""}, []string{"q opentofu"}},
		"a typo beside template text": {[]string{"main.tf", "locals {\na: 1\nb = \"{% if x %}\"\n}"}, []string{". opentofu"}},
		"a called root":               {[]string{"a/main.tf", calling(`"../b"`), "b/main.tf", "terraform {\nbackend \"s3\" {}\n}"}, []string{"a opentofu", "b opentofu"}},
		"a Stack":                     {[]string{"s/a.tfdeploy.hcl", ""}, []string{"s terraform"}},
		"what only Terraform runs": {
			[]string{
				"a/main.tf", `terraform { required_version = ">= 1.14" }`, "b/main.tf", `terraform { required_version = "1.9.8" }`,
				"c/main.tf", `terraform { required_version = "~> 1.9.0" }`, "d/main.tf", `action "a_b" "c" {}`,
			},
			[]string{"a terraform", "b terraform", "c opentofu", "d terraform"},
		},
		"what makes a root": {
			[]string{"a/main.tf", aVariable, "a/envs/dev.tfvars", "", "b/main.tf", aVariable + "\nprovider \"aws\" {}"},
			[]string{"a opentofu", "b opentofu"},
		},
		"dialects": {
			[]string{"a/main.tf", "", "a/.terraform.lock.hcl", `provider "registry.terraform.io/hashicorp/aws" {}`, "b/main.tofu", "", "c/main.tf", "", ".terraform-version", "1.9"},
			[]string{"a terraform", "b opentofu", "c terraform"},
		},
		"Terragrunt units, without the settings that they share": {
			[]string{"live/terragrunt.hcl", "", "live/db/terragrunt.hcl", ""}, []string{"live/db opentofu"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, project := range tofu.New(sourcetest.Tree(t, files(test.files...)), engine.Options{}).Discover() {
				got = append(got, project.Path+" "+project.Language+map[bool]string{true: " reusable"}[project.Reusable])
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestEnvironments(t *testing.T) {
	const main = "variable \"v\" { default = \"default\" }\nresource \"a_b\" \"c\" { v = var.v }"
	for name, test := range map[string]struct {
		files    []string
		settings map[string]engine.EnvironmentSettings
		want     map[string]any
		unused   int
	}{
		"none":        {[]string{"other.tfvars", "example.prod.tfvars", "envs/prod.backend.tfvars"}, nil, map[string]any{"default": "default"}, 3},
		"by name":     {[]string{"dev.tfvars", "prod-eu1.tfvars", "a.auto.tfvars"}, nil, map[string]any{"dev": "dev.tfvars", "prod-eu1": "prod-eu1.tfvars"}, 0},
		"by folder":   {[]string{"envs/blue.tfvars", "envs/common.tfvars"}, nil, map[string]any{"blue": "envs/blue.tfvars"}, 1},
		"own folders": {[]string{"envs/blue/terraform.tfvars", "prod/eu.tfvars"}, nil, map[string]any{"blue": "envs/blue/terraform.tfvars", "prod-eu": "prod/eu.tfvars"}, 0},
		"configured": {
			[]string{"dev.tfvars", "other.tfvars"},
			map[string]engine.EnvironmentSettings{"dev": {Values: map[string]any{"v": 5}}, "x": {VarFiles: []string{"other.tfvars"}}},
			map[string]any{"dev": 5, "x": "other.tfvars"}, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			pairs := []string{"main.tf", main}
			for _, file := range test.files {
				pairs = append(pairs, file, fmt.Sprintf("v = %q", file))
			}
			frontend, got := tofu.New(sourcetest.Tree(t, files(pairs...)), engine.Options{}), map[string]any{}
			request := engine.Request{Project: frontend.Discover()[0], Settings: engine.Settings{Environments: test.settings}}
			for _, graph := range frontend.Evaluate(context.Background(), request) {
				got[graph.Environment] = graph.Resources[0].Inputs["v"]
				if len(graph.Notes) != test.unused {
					t.Errorf("unused files: %q", graph.Notes)
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
