package terragrunt

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

// checkout writes files to a new git repository, which get_repo_root needs.
func checkout(t testing.TB, files ...txtar.File) string {
	t.Helper()
	root := t.TempDir()
	sourcetest.Write(t, root, files...)
	if out, err := exec.CommandContext(t.Context(), tooltest.Need(t, "git"), "init", root).CombinedOutput(); err != nil {
		t.Fatalf("git init: %v\n%s", err, out)
	}
	return root
}

func open(t testing.TB, root string, environment ...string) *Estate {
	t.Helper()
	tree, err := source.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	return New(config.NewLoader(tree), modules.NewResolver(tree, nil), environment)
}

func openArchive(t *testing.T, name string) *Estate {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return open(t, checkout(t, archive.Files...))
}

func terragrunt(t testing.TB, dir string, args ...string) ([]byte, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), tooltest.Need(t, "terragrunt"), append(args, "--non-interactive")...)
	var log strings.Builder
	command.Dir, command.Stderr = dir, &log
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, log.String())
	}
	return out, nil
}

// A rendering is the part of `terragrunt render --format json` that decides what OpenTofu is given.
type rendering struct {
	Locals, Inputs map[string]any
	Terraform      struct{ Source string }
	Generate       map[string]struct{ Path, Contents string }
	RemoteState    struct {
		Backend string
		Config  map[string]any
	} `json:"remote_state"`
}

// compareRendering returns how a unit differs from the real tool's rendering of it.
func compareRendering(t *testing.T, run *Run, rendered []byte) string {
	t.Helper()
	ours, err := json.Marshal(run.whole(run.layers()).Plain())
	if err != nil {
		t.Fatal(err)
	}
	var want, got rendering
	if err := json.Unmarshal([]byte(strings.ReplaceAll(string(rendered), run.loader.Tree.Root, run.top)), &want); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(ours, &got); err != nil {
		t.Fatal(err)
	}
	return cmp.Diff(want, got, cmpopts.EquateEmpty())
}

func TestRendersAsTerragruntDoes(t *testing.T) {
	estate := openArchive(t, "accepted.txtar")
	tree := estate.loader.Tree
	if len(estate.Units()) != 6 {
		t.Fatalf("the units are %v", estate.Units())
	}
	runs := map[string]*Run{}
	for _, dir := range estate.Units() {
		runs[dir] = estate.Prepare(t.Context(), dir, Options{})
	}
	if _, err := terragrunt(t, tree.Abs("stack"), "stack", "generate"); err != nil {
		t.Fatal(err)
	}
	for dir, run := range runs {
		t.Run(dir, func(t *testing.T) {
			rendered, err := terragrunt(t, tree.Abs(dir), "render", "--format", "json")
			if err != nil {
				t.Fatal(err)
			}
			if diff := compareRendering(t, run, rendered); diff != "" || len(run.faults) > 0 {
				t.Errorf("faults %v (-terragrunt +ours):\n%s", run.faults, diff)
			}
		})
	}
}

func TestRefusesWhatTerragruntRefuses(t *testing.T) {
	estate := openArchive(t, "refused.txtar")
	if len(estate.Units()) < 19 {
		t.Fatalf("the units are %v", estate.Units())
	}
	for _, dir := range estate.Units() {
		t.Run(dir, func(t *testing.T) {
			if run := estate.Prepare(t.Context(), dir, Options{}); !slices.ContainsFunc(run.faults, fault.certain) {
				t.Errorf("no fault is certain: %v", run.faults)
			}
			if _, err := terragrunt(t, estate.loader.Tree.Abs(dir), "render", "--format", "json"); err == nil {
				t.Error("Terragrunt accepts it")
			}
		})
	}
}

func written(name, text string) txtar.File { return txtar.File{Name: name, Data: []byte(text)} }

func TestGetEnvSeesOnlyWhatIsPassed(t *testing.T) {
	t.Setenv("PASSED", "passed")
	t.Setenv("KEPT", "kept")
	root := checkout(t, written(unitFile, `inputs = { a = get_env("PASSED", ""), b = get_env("KEPT", "default"), c = get_env("KEPT") }`))
	run := open(t, root, "PASSED").Prepare(t.Context(), ".", Options{})
	if diff := cmp.Diff(map[string]any{"a": "passed", "b": "default", "c": nil}, mergeInputs(run.layers()).Plain()); diff != "" {
		t.Error(diff)
	}
}

func TestRemoteSources(t *testing.T) {
	root := checkout(t,
		written("a/"+unitFile, `terraform { source = "tfr:///acme/vpc/aws//modules/nat?version=1.2.3" }`),
		written("b/"+unitFile, `terraform { source = "git@example.org:acme/modules.git//db?ref=v1" }`),
		written("c/"+unitFile, `terraform { source = "modules/local" }`),
		written("d/"+stackFile, "unit \"u\" {\n source = \"github.com/acme/units//db\"\n path = \"u\"\n}"),
	)
	want := []Source{{"acme/vpc/aws//modules/nat", "1.2.3"}, {"git@example.org:acme/modules.git//db?ref=v1", ""}, {"github.com/acme/units//db", ""}}
	if diff := cmp.Diff(want, open(t, root).RemoteSources()); diff != "" {
		t.Error(diff)
	}
}

func TestStackThatHoldsItselfEnds(t *testing.T) {
	root := checkout(t, written("live/"+stackFile, "stack \"s\" {\n source = \"${get_repo_root()}/live\"\n path = \"s\"\n}"))
	estate := open(t, root)
	units := estate.Units()
	if len(units) != 1 || !strings.Contains(estate.index().units[units[0]].faults[0].err.Error(), "limit") {
		t.Errorf("the units are %v", units)
	}
}

func TestMergeWithAnUndecidedObjectLeavesOtherVariablesUnset(t *testing.T) {
	root := checkout(t,
		written(unitFile, `inputs = merge(get_env("STAGE") == "prod" ? { size = 3 } : { size = 1 }, { name = "a" })`),
		written("main.tf", "variable \"size\" {}\nvariable \"zone\" { default = \"a\" }"))
	var given []string
	for _, assignment := range open(t, root).Prepare(t.Context(), ".", Options{}).Assignments {
		given = append(given, assignment.Name)
	}
	if want := []string{"name", "size"}; !slices.Equal(given, want) {
		t.Errorf("got %v, want %v", given, want)
	}
}
