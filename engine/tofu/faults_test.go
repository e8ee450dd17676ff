package tofu_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

func TestFailureQuotesNoSecretPathOrTemplate(t *testing.T) {
	for _, expression := range []string{
		`file(var.deploy)`, `file("${var.deploy}.zip")`, `filesha256(var.deploy)`, `templatefile(var.deploy, {})`, `templatestring("$${${var.deploy}}", {})`,
	} {
		graph := evaluate(t, "terraform.tfvars", `deploy = "purple-otter"`,
			"main.tf", "variable \"deploy\" { sensitive = true }\nlocals { text = "+expression+" }")
		said := everythingSaid(graph)
		if len(graph.Gaps)+len(graph.Facts) != 1 || strings.Contains(said, "otter") {
			t.Errorf("%s gives %s", expression, said)
		}
	}
}

func TestRefusedEphemeralValueIsMasked(t *testing.T) {
	graph := evaluate(t, "terraform.tfvars", `deploy = lower("purple-otter")`, "main.tf", `variable "deploy" { ephemeral = true }`)
	if !slices.ContainsFunc(graph.Hidden, func(at model.Location) bool { return at.File == "terraform.tfvars" }) {
		t.Errorf("only %v is masked", graph.Hidden)
	}
}

func TestEphemeralRootOutputIsOneFault(t *testing.T) {
	graph := evaluate(t, "main.tf", "output \"a\" {\n  value     = 1\n  ephemeral = true\n}")
	if len(graph.Facts) != 1 || graph.Facts[0].Location.Line != 3 {
		t.Errorf("got %d faults, want one at line 3", len(graph.Facts))
	}
}

func TestTerragruntFailureQuotesNoSecretPath(t *testing.T) {
	for _, function := range []string{"read_terragrunt_config", "find_in_parent_folders", "read_tfvars_file"} {
		graph := evaluate(t, "main.tf", `variable "a" {}`, "terragrunt.hcl", `inputs = { a = `+function+`(sensitive("purple-otter")) }`)
		if said := everythingSaid(graph); len(graph.Gaps) == 0 || strings.Contains(said, "otter") {
			t.Errorf("%s gives %s", function, said)
		}
	}
}

func everythingSaid(graph *model.Graph) string {
	said := fmt.Sprint(graph.Gaps)
	for _, fact := range graph.Facts {
		said += fmt.Sprint(fact.Fields())
	}
	return said
}
