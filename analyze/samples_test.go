package analyze

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

var samples = strings.NewReplacer("GROUP", `resource "aws_security_group" "web" {
  name = "web"
  lifecycle { create_before_destroy = true }
}`, "PROGRAM", `runtime: yaml
resources:
  role:
    type: aws:iam:Role
    properties: {name: ci, assumeRolePolicy: "{}"}`).Replace(`
-- .iac-advisor.yaml --
-- modules/web/main.tf --
GROUP
-- estate/main.tf --
module "used" { source = "./modules/used" }
-- estate/modules/used/main.tf --
GROUP
-- estate/modules/unused/main.tf --
variable "stage" {}
GROUP
-- modules/published/main.tf --
variable "stage" {}
GROUP
-- examples/calls/main.tf --
module "web" { source = "../../modules/web" }
-- examples/plain/main.tf --
GROUP
-- examples/plain/outputs.tf --
-- examples/broken/main.tf --
output "name" { value = var.absent }
-- examples/deployed/main.tf --
terraform {
  backend "consul" { path = "web" }
}
GROUP
-- examples/blank/main.tf --
terraform {
  backend "consul" { path = "<your path>" }
}
GROUP
-- modules/token/main.tf --
resource "random_password" "token" { length = 32 }
-- examples/token/main.tf --
module "token" { source = "../../modules/token" }
-- examples/shared/main.tf --
GROUP
-- envs/test/main.tf --
module "web" { source = "../../examples/shared" }
-- tests/program/Pulumi.yaml --
name: program
PROGRAM
-- tests/stack/Pulumi.yaml --
name: stack
PROGRAM
-- tests/stack/Pulumi.dev.yaml --
config: {}
`)

func TestWarningsInSamplesAreInfo(t *testing.T) {
	root := sourcetest.Tree(t, samples).Root
	for name, test := range map[string]struct {
		paths         []string
		plain, others Severity
	}{
		"the repository":   {[]string{"."}, model.Info, model.Info},
		"another example":  {[]string{".", "examples/calls"}, model.Info, model.Info},
		"the examples":     {[]string{".", "examples"}, model.Warning, model.Warning},
		"the example":      {[]string{".", "examples/plain"}, model.Warning, model.Info},
		"one of its files": {[]string{".", "examples/plain/outputs.tf"}, model.Warning, model.Info},
	} {
		t.Run(name, func(t *testing.T) {
			var options Options
			for _, name := range test.paths {
				options.Paths = append(options.Paths, filepath.Join(root, name))
			}
			result, err := Run(t.Context(), options)
			if err != nil {
				t.Fatal(err)
			}
			got := map[string]Severity{}
			for _, finding := range result.Findings {
				if finding.Rule == "fixed-name" || finding.Rule == "unencrypted-state" || finding.Severity == model.Error {
					got[filepath.Dir(finding.Location.File)] = finding.Severity
				}
			}
			want := map[string]Severity{
				"examples/plain":        test.plain,
				"estate/modules/used":   model.Warning,
				"estate/modules/unused": model.Info,
				"modules/published":     model.Warning,
				"examples/broken":       model.Error,
				"examples/deployed":     model.Warning,
				"examples/shared":       model.Warning,
				"modules/web":           model.Warning,
				"tests/program":         model.Info,
				"tests/stack":           model.Warning,
			}
			want["examples/blank"], want["modules/token"] = test.others, test.others
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
