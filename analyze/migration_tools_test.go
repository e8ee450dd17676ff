package analyze_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/analyze/migration"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/reports"
)

// A realRoot is a folder in which the real tools run.
type realRoot struct {
	t   *testing.T
	dir string
}

func (r realRoot) write(name, text string) {
	r.t.Helper()
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

func (r realRoot) try(tool string, args ...string) ([]byte, error) {
	command := exec.CommandContext(r.t.Context(), tooltest.Need(r.t, tool), args...)
	command.Dir, command.Env = r.dir, append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_CLOUD_HOSTNAME=", "TF_CLI_CONFIG_FILE="+os.DevNull)
	return command.CombinedOutput()
}

func (r realRoot) run(tool string, args ...string) []byte {
	r.t.Helper()
	out, err := r.try(tool, args...)
	if err != nil {
		r.t.Fatalf("%s %v: %v\n%s", tool, args, err, out)
	}
	return out
}

// actions returns what a tool plans for each resource, or nil if it refuses to plan.
func (r realRoot) actions(tool string) map[string]string {
	r.t.Helper()
	if _, err := r.try(tool, "plan", "-input=false", "-out=plan"); err != nil {
		return nil
	}
	var plan tfjson.Plan
	if err := json.Unmarshal(r.run(tool, "show", "-json", "plan"), &plan); err != nil {
		r.t.Fatal(err)
	}
	actions := map[string]string{}
	for _, change := range plan.ResourceChanges {
		actions[change.Address] = string(change.Change.Actions[0])
		if change.Change.Importing != nil {
			actions[change.Address] += " import"
		}
	}
	return actions
}

func TestObstaclesAreWhereTheToolsDisagree(t *testing.T) {
	const kept = "resource \"terraform_data\" \"old\" {}\n"
	for name, text := range map[string]string{
		"plain":            kept,
		"met constraint":   kept + `terraform { required_version = ">= 1.6" }`,
		"unmet constraint": kept + `terraform { required_version = ">= 1.13" }`,
		"bare removed":     `removed { from = terraform_data.old }`,
		"full removed":     "removed {\n from = terraform_data.old\n lifecycle { destroy = true }\n}",
		"const":            kept + "variable \"a\" {\n default = 1\n const = true\n}",
		"typed output":     kept + "output \"a\" {\n type = number\n value = 1\n}",
		"convert":          kept + `output "a" { value = convert("1", number) }`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := realRoot{t, t.TempDir()}
			root.write("main.tf", kept)
			root.run("terraform", "apply", "-auto-approve")
			root.write("main.tf", text)
			plan, err := analyze.PlanMigration(t.Context(), analyze.Options{}, migration.Request{From: root.dir, To: model.OpenTofu})
			if err != nil {
				t.Fatal(err)
			}
			terraform, tofu := root.actions("terraform"), root.actions("tofu")
			if terraform == nil || cmp.Equal(terraform, tofu) != (len(plan.Obstacles) == 0) {
				t.Errorf("Terraform plans %v and OpenTofu %v, and the obstacles are %v", terraform, tofu, plan.Obstacles)
			}
		})
	}
}

func TestTofuMovesResourcesBetweenRoots(t *testing.T) {
	const (
		providers = "terraform {\n required_providers {\n random = { source = \"registry.terraform.io/hashicorp/random\" }\n }\n}\n"
		stays     = "resource \"terraform_data\" \"stays\" {}\n"
		moves     = "resource \"random_id\" \"name\" {\n for_each = toset([\"a.b\"])\n byte_length = 4\n prefix = \"web-\"\n}\n" +
			"resource \"random_integer\" \"port\" {\n min = 1\n max = 9\n}\n"
	)
	dir := t.TempDir()
	from, to := realRoot{t, filepath.Join(dir, "from")}, realRoot{t, filepath.Join(dir, "to")}
	from.write("main.tf", providers+stays+moves)
	to.write("main.tf", providers+moves)
	for _, root := range []realRoot{from, to} {
		root.run("tofu", "init", "-plugin-dir", tooltest.NeedDir(t, "IAC_ADVISOR_TEST_PLUGINS"))
	}
	from.run("tofu", "apply", "-auto-approve")

	options := analyze.Options{States: []string{filepath.Join(from.dir, "terraform.tfstate")}}
	plan, err := analyze.PlanMigration(t.Context(), options, migration.Request{From: from.dir, To: model.OpenTofu, Root: to.dir, Only: []string{"random_*"}})
	if err != nil {
		t.Fatal(err)
	}
	files, err := reports.MigrationFiles(plan.Plan)
	if err != nil {
		t.Fatal(err)
	}
	to.write(migration.ImportBlocksFile, string(files[migration.ImportBlocksFile]))
	from.write(migration.RemovedFile, string(files[migration.RemovedFile]))
	from.write("main.tf", providers+stays)
	want := []map[string]string{
		{`random_id.name["a.b"]`: "no-op import", "random_integer.port": "no-op import"},
		{`random_id.name["a.b"]`: "forget", "random_integer.port": "forget", "terraform_data.stays": "no-op"},
	}
	if diff := cmp.Diff(want, []map[string]string{to.actions("tofu"), from.actions("tofu")}); diff != "" {
		t.Error(diff)
	}
}

// Only OpenTofu runs here: Terraform would go on to contact its default host.
func TestTofuNeedsAHostname(t *testing.T) {
	const workspace = "organization = \"shop\"\n workspaces { name = \"web\" }\n"
	for name, text := range map[string]string{
		"cloud":  "terraform {\n cloud {\n" + workspace + "}\n}",
		"remote": "terraform {\n backend \"remote\" {\n" + workspace + "}\n}",
	} {
		root := realRoot{t, t.TempDir()}
		root.write("main.tf", text)
		plan, err := analyze.PlanMigration(t.Context(), analyze.Options{}, migration.Request{From: root.dir, To: model.OpenTofu})
		if err != nil {
			t.Fatal(err)
		}
		out, _ := root.try("tofu", "init", "-input=false")
		if !strings.Contains(string(out), "Hostname is required") || len(plan.Obstacles) != 1 || !plan.Obstacles[0].Blocks {
			t.Errorf("%s has the obstacles %v, and OpenTofu says\n%s", name, plan.Obstacles, out)
		}
	}
}
