package tofu_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/tofu"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/process"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// evaluateTree returns the one graph of the project at a tree's root.
func evaluateTree(t testing.TB, tree *source.Tree, options engine.Options, request engine.Request) *model.Graph {
	t.Helper()
	frontend := tofu.New(tree, options)
	for _, project := range frontend.Discover() {
		if project.Path == "." {
			request.Project, request.Schemas = project, provider.New()
			return frontend.Evaluate(context.Background(), request)[0]
		}
	}
	t.Fatal("no project at the root")
	return nil
}

// mirrorSettings writes a CLI configuration under which providers come from the test mirror alone.
// The mirror has Terraform's layout, and OpenTofu looks under its own registry's name.
func mirrorSettings(t testing.TB) string {
	t.Helper()
	plugins, dir := tooltest.NeedDir(t, "IAC_ADVISOR_TEST_PLUGINS"), t.TempDir()
	mirror := filepath.Join(dir, "mirror")
	packages, _ := filepath.Glob(filepath.Join(plugins, "*", "hashicorp", "*", "*", "*", "*"))
	for _, file := range packages {
		parts := strings.Split(filepath.ToSlash(file), "/")
		link := filepath.Join(mirror, "registry.opentofu.org", filepath.Join(parts[len(parts)-5:]...))
		if err := os.MkdirAll(filepath.Dir(link), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(file, link); err != nil && !os.IsExist(err) {
			t.Fatal(err)
		}
	}
	settings := filepath.Join(dir, "tofurc")
	text := "provider_installation {\n  filesystem_mirror {\n    path = \"" + filepath.ToSlash(mirror) + "\"\n  }\n}\n"
	if err := os.WriteFile(settings, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return settings
}

// An oracle is the real tofu in one folder, with no network.
type oracle struct {
	t             testing.TB
	dir, settings string
}

func newOracle(t testing.TB, dir string) oracle {
	t.Helper()
	tooltest.Need(t, "tofu")
	return oracle{t, dir, mirrorSettings(t)}
}

func (o oracle) try(args ...string) *process.Result {
	o.t.Helper()
	result, err := process.Run(context.Background(), process.Command{
		Path: "tofu", Args: args, Dir: o.dir, Timeout: 5 * time.Minute,
		Sandbox: &process.Sandbox{Read: []string{os.Getenv("IAC_ADVISOR_TEST_PLUGINS")}},
		Env:     []string{"TF_CLI_CONFIG_FILE=" + o.settings, "HOME=" + filepath.Dir(o.settings), "TF_CLI_ARGS=-no-color", "TF_INPUT=0"},
	})
	if err != nil {
		o.t.Fatal(err)
	}
	return result
}

func (o oracle) run(args ...string) []byte {
	o.t.Helper()
	result := o.try(args...)
	if result.ExitCode != 0 {
		o.t.Fatalf("tofu %s:\n%s", strings.Join(args, " "), result.Stderr)
	}
	return result.Stdout
}

// plan returns the JSON of a plan. One that prevent_destroy stops is saved too.
func (o oracle) plan(flags ...string) []byte {
	o.t.Helper()
	result := o.try(append([]string{"plan", "-refresh=false", "-out=saved.tfplan"}, flags...)...)
	if result.ExitCode != 0 && !strings.Contains(string(result.Stderr), "Instance cannot be destroyed") {
		o.t.Fatalf("tofu plan:\n%s", result.Stderr)
	}
	return o.run("show", "-json", "saved.tfplan")
}

type plannedChange struct {
	Address, Mode   string
	PreviousAddress string `json:"previous_address"`
	Change          struct {
		Actions        []string
		After          any
		AfterUnknown   any `json:"after_unknown"`
		AfterSensitive any `json:"after_sensitive"`
		Importing      any
	}
}

// changesIn reads a plan apart from the product's own reader, which is among what is tested.
func changesIn(t testing.TB, plan []byte) map[string]plannedChange {
	t.Helper()
	var parsed struct {
		ResourceChanges []plannedChange `json:"resource_changes"`
	}
	if err := json.Unmarshal(plan, &parsed); err != nil {
		t.Fatal(err)
	}
	changes := map[string]plannedChange{}
	for _, change := range parsed.ResourceChanges {
		if change.Mode == "managed" {
			changes[change.Address] = change
		}
	}
	return changes
}

// asJSON gives numbers the type that they have after decoding.
func asJSON(t testing.TB, value any) (decoded any) {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(encoded, &decoded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}
