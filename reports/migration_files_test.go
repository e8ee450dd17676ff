package reports

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/analyze/migration"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

// awkwardID would be code in HCL or YAML if it were not escaped.
const awkwardID = "a\"${path.root}%{if true}\\\n---\nb: #c"

func migrationFiles(t *testing.T, plan *migration.Plan) map[string][]byte {
	t.Helper()
	files, err := MigrationFiles(plan)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// The built-in terraform_data lets the real tool go beyond validating, and plan without a provider.
func TestTofuImportsAndForgets(t *testing.T) {
	dir := t.TempDir()
	write := func(name string, content []byte) {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tofu := func(args ...string) []byte {
		var stderr strings.Builder
		command := exec.CommandContext(t.Context(), tooltest.Need(t, "tofu"), args...)
		command.Dir, command.Stderr = dir, &stderr
		out, err := command.Output()
		if err != nil {
			t.Fatalf("tofu %s: %v\n%s", args[0], err, &stderr)
		}
		return out
	}
	write("main.tf", []byte(`resource "terraform_data" "old" { count = 1 }`))
	tofu("apply", "-auto-approve")
	write("main.tf", []byte(`resource "terraform_data" "_1_new" {}`))
	for name, content := range migrationFiles(t, &migration.Plan{
		Request: migration.Request{To: model.OpenTofu}, Forget: []string{"terraform_data.old", "module.gone"},
		Resources: []*migration.Mapping{{Type: "terraform_data", Name: "_1_new", ID: awkwardID}, {Type: "terraform_data", Name: "left", Missing: "no id"}},
	}) {
		write(name, content)
	}
	tofu("validate")
	tofu("fmt", "-check", migration.ImportBlocksFile, migration.RemovedFile)
	tofu("plan", "-out=plan")
	var plan tfjson.Plan
	if err := json.Unmarshal(tofu("show", "-json", "plan"), &plan); err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, change := range plan.ResourceChanges {
		got[change.Address] = string(change.Change.Actions[0])
		if change.Change.Importing != nil {
			got[change.Address] = change.Change.Importing.ID
		}
	}
	if diff := cmp.Diff(map[string]string{"terraform_data._1_new": awkwardID, "terraform_data.old[0]": "forget"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnExternalNameStaysText(t *testing.T) {
	for _, id := range []string{awkwardID, "true", "012", "no", "1e3", "null"} {
		file := migrationFiles(t, &migration.Plan{
			Request:   migration.Request{To: model.Crossplane},
			Resources: []*migration.Mapping{{Type: "Bucket.s3.aws.m.upbound.io", Name: "a", ID: id, Manifest: &migration.Manifest{}}},
		})[migration.ObserveFile]
		var object struct {
			Metadata struct{ Annotations map[string]any }
		}
		if err := yaml.Load(file, &object); err != nil || object.Metadata.Annotations["crossplane.io/external-name"] != id {
			t.Errorf("%q is not read back (%v) from\n%s", id, err, file)
		}
		// Kubernetes reads YAML 1.1, in which a bare no is false.
		if strings.Contains(string(file), ": no\n") {
			t.Errorf("no is not quoted in\n%s", file)
		}
	}
}
