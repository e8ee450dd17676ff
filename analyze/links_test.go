package analyze

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

const stagedRoots = `
-- network/main.tf --
terraform {
  backend "consul" { path = "network" }
}
variable "zone" {}
output "zone" { value = var.zone }
-- network/dev.tfvars --
zone = "a"
-- network/prod.tfvars --
zone = "b"
-- app/main.tf --
variable "stage" {}
data "terraform_remote_state" "network" {
  backend   = "consul"
  workspace = var.stage
  config    = { path = "network" }
}
resource "terraform_data" "host" { input = data.terraform_remote_state.network.outputs.zone }
-- app/qa.tfvars --
stage = "dev"
-- app/live.tfvars --
stage = "prod"
`

// outlineLinks gives each link's two ends, and the input that it gives the reader.
func outlineLinks(result *Result) []string {
	var lines []string
	for i, link := range result.Links {
		input := result.Projects[0].Environments[i].Graph.Resources[0].Inputs["input"]
		lines = append(lines, fmt.Sprintf("%s reads %s:%s and gets %v", link.From.Environment, link.To.Path, link.To.Environment, input))
	}
	return lines
}

func TestLinksLeadOutOfThePathAndTheEnvironment(t *testing.T) {
	root := sourcetest.Tree(t, stagedRoots+"-- .iac-advisor.yaml --\n").Root
	result, err := Run(t.Context(), Options{Paths: []string{filepath.Join(root, "app")}, Environment: "qa", SkipRules: true})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"qa reads network:dev and gets a"}, outlineLinks(result)); diff != "" || len(result.Projects) != 1 {
		t.Errorf("%d projects\n%s", len(result.Projects), diff)
	}
}

func TestAnUpdateReachesTheReaders(t *testing.T) {
	c, err := open(t.Context(), Options{Paths: []string{sourcetest.Tree(t, stagedRoots).Root}, SkipRules: true})
	if err != nil {
		t.Fatal(err)
	}
	defer c.close()
	for _, step := range []struct {
		file, content string
		want          []string
	}{
		{"notes.md", "text", []string{"live reads network:prod and gets b", "qa reads network:dev and gets a"}},
		{"network/prod.tfvars", `zone = "c"`, []string{"live reads network:prod and gets c", "qa reads network:dev and gets a"}},
		{"app/qa.tfvars", `stage = "prod"`, []string{"live reads network:prod and gets c", "qa reads network:prod and gets c"}},
		{"copy/main.tf", "terraform {\n backend \"consul\" { path = \"network\" }\n}", []string{"live reads : and gets <nil>", "qa reads : and gets <nil>"}},
	} {
		if err := c.update(t.Context(), map[string][]byte{step.file: []byte(step.content)}); err != nil {
			t.Fatal(err)
		}
		result, err := c.check(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(step.want, outlineLinks(result)); diff != "" {
			t.Errorf("after %s:\n%s", step.file, diff)
		}
	}
}

func TestMayEqual(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{"vpc", "vpc", true}, {"vpc", "dns", false}, {"*/vpc", "prod/vpc", true}, {"prod/vpc", "*/dns", false},
		{"a*b*c", "a-b-c", true}, {"a*b*c", "a-c", false}, {"ab*ba", "aba", false}, {"vpc-*", "*-prod", true}, {"vpc-*", "dns-*", false},
	} {
		if got := mayEqual(test.a, test.b); got != test.want {
			t.Errorf("%q and %q: got %v", test.a, test.b, got)
		}
	}
}
