package tofu_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/tofu"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

func planWithTool(t *testing.T, options engine.Options, pairs ...string) (*engine.Plan, error) {
	tooltest.Need(t, "tofu")
	t.Setenv("TF_CLI_CONFIG_FILE", mirrorSettings(t))
	tree := sourcetest.Tree(t, files(pairs...))
	before, _ := os.ReadDir(tree.Root)
	options.CLI = true
	frontend := tofu.New(tree, options)
	request := engine.Request{Project: frontend.Discover()[0]}
	plan, err := frontend.(engine.Planner).Plan(context.Background(), request, frontend.Evaluate(context.Background(), request)[0])
	if after, _ := os.ReadDir(tree.Root); len(after) != len(before) {
		t.Errorf("the tool wrote into the repository: %v", after)
	}
	return plan, err
}

func TestToolKnowsMoreAndKeepsPositions(t *testing.T) {
	plan, err := planWithTool(t, engine.Options{Vars: []string{"elsewhere=1"}}, "main.tf", `terraform {
  backend "s3" {}
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}
variable "text" {}
resource "terraform_data" "each" {
  for_each = provider::terraform::decode_tfvars(var.text)
  input    = { shown = each.value, hidden = sensitive(each.key) }
  lifecycle {
    create_before_destroy = true
  }
}`, "prod.tfvars", `text = "a = 5"`)
	if err != nil {
		t.Fatal(err)
	}
	resource := resourceAt(t, plan.Graph, `terraform_data.each["a"]`)
	input := asJSON(t, resource.Inputs["input"]).(map[string]any)
	if input["shown"] != 5.0 || input["hidden"] != nil || resource.Location.Line != 8 || !resource.Lifecycle.CreateFirst || plan.Graph.Status() != model.Checked {
		t.Errorf("got %+v, with the gaps %+v", resource, plan.Graph.Gaps)
	}
}

func TestToolsFailureQuotesNoSource(t *testing.T) {
	_, err := planWithTool(t, engine.Options{}, "main.tf", `resource "terraform_data" "x" { nonsense = "hunter" }`)
	if want := "`tofu plan` failed: Unsupported argument, on main.tf line 1"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestNoExecRunsNoTool(t *testing.T) {
	plan, err := planWithTool(t, engine.Options{NoExec: true}, "main.tf", `resource "terraform_data" "x" { nonsense = 1 }`)
	if err != nil || plan.Graph.Status() != model.Partial || len(plan.Steps) != 1 {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestWrongRecordsAreExplained(t *testing.T) {
	frontend := tofu.New(sourcetest.Tree(t, ""), engine.Options{})
	for content, want := range map[string][2]string{
		`{"encrypted_data": "AA==", "encryption_version": "v0"}`: {"encrypted", "encrypted"},
		"PK\x03\x04":             {"binary plan", "binary plan"},
		"{\n\"version\": hunter": {"not JSON, from line 2", "not JSON, from line 2"},
		`{"version": 3}`:         {"format version 4", "no plan"},
	} {
		_, stateErr := frontend.(engine.RecordReader).ReadState("state", []byte(content))
		_, planErr := frontend.(engine.PlanReader).ReadPlan(&model.Graph{}, []byte(content))
		for i, err := range []error{stateErr, planErr} {
			if err == nil || !strings.Contains(err.Error(), want[i]) {
				t.Errorf("%q: got %v, want %q", content, err, want[i])
			}
		}
	}
}

func TestToolIsNotRunWithoutAStateThatIsTooLarge(t *testing.T) {
	_, err := planWithTool(t, engine.Options{}, "main.tf", `resource "terraform_data" "x" {}`, "terraform.tfstate", strings.Repeat(" ", 17<<20))
	if err == nil || !strings.Contains(err.Error(), "--plan") {
		t.Errorf("got %v", err)
	}
}

func TestDeposedInstanceShowsItsSecretAndIsNoResource(t *testing.T) {
	const state = `{"version": 4, "resources": [{"mode": "managed", "type": "random_password", "name": "db",
  "instances": [{"deposed": "00000001", "attributes": {"result": "kX81vq0ZpL3m"}}]}]}`
	graph, err := tofu.New(sourcetest.Tree(t, ""), engine.Options{}).(engine.RecordReader).ReadState("state", []byte(state))
	if err != nil || len(graph.Resources) != 0 || len(graph.Facts) != 1 {
		t.Errorf("got %+v, %v", graph, err)
	}
}

func TestGoogleProviderPlansOffline(t *testing.T) {
	plan, err := planWithTool(t, engine.Options{Timeout: time.Minute}, "main.tf", `resource "google_pubsub_topic" "orders" { name = "orders" }`)
	if err != nil || len(plan.Steps) != 1 {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestToolIsNotRunOnAStack(t *testing.T) {
	plan, err := planWithTool(t, engine.Options{}, "app.tfcomponent.hcl", `component "a" {}`, "prod.tfvars", "a = 1")
	if err != nil || len(plan.Graph.Gaps) != 1 || plan.Graph.Gaps[0].Code != model.GapTerraformStack {
		t.Errorf("got %+v, %v", plan, err)
	}
}
