package analyze_test

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

const platform = runtime.GOOS + "_" + runtime.GOARCH

// changedRepository has a main.tf that is a format, with other values in the base and in the working tree.
func changedRepository(t *testing.T, format string, base, head []any) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "repo")
	sourcetest.Write(t, root, txtar.File{Name: "main.tf", Data: fmt.Appendf(nil, format, base...)})
	git(t, root, "init")
	git(t, root, "add", "-A")
	git(t, root, "commit", "-m", "base")
	sourcetest.Write(t, root, txtar.File{Name: "main.tf", Data: fmt.Appendf(nil, format, head...)})
	return root
}

func askProviders(t *testing.T, root, dir string, adjust func(*analyze.Options)) *analyze.Environment {
	t.Helper()
	options := analyze.Options{Paths: []string{root}, Base: "HEAD", SkipRules: true}
	options.Engine.ProvidersDir = dir
	if adjust != nil {
		adjust(&options)
	}
	result, err := analyze.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result.Projects[0].Environments[0]
}

func wantSteps(t *testing.T, environment *analyze.Environment, want map[string]model.Action) {
	t.Helper()
	if len(environment.Steps) != len(want) {
		t.Errorf("got %d steps, want %d", len(environment.Steps), len(want))
	}
	for _, step := range environment.Steps {
		if name := step.Resource().Name; !step.Certain || step.Action != want[name] {
			t.Errorf("%s: got %s (%s), want %s; notes: %q", name, step.Action, step.Why(), want[name], environment.Graph.Notes)
		}
	}
}

func writeProvider(t *testing.T, file string, content []byte) {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err == nil {
		err = os.WriteFile(file, content, 0o700)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// The azurerm provider has to get its token inside the sandbox.
func TestProvidersSettleWhatTheCatalogCannot(t *testing.T) {
	const bastion = `provider "azurerm" {
  features {}
}
variable "subnet" { type = string }
resource "azurerm_bastion_host" "this" {
  for_each            = { up = %q, down = %q }
  name                = each.key
  resource_group_name = "shop"
  location            = "westeurope"
  sku                 = each.value
  ip_configuration {
    name                 = "main"
    subnet_id            = var.subnet
    public_ip_address_id = var.subnet
  }
}
`
	root := changedRepository(t, bastion, []any{"Basic", "Standard"}, []any{"Standard", "Basic"})
	for _, step := range askProviders(t, root, "", nil).Steps {
		if step.Certain {
			t.Errorf("%s is certain without the provider", step.After.Address)
		}
	}
	environment := askProviders(t, root, tooltest.NeedDir(t, "IAC_ADVISOR_TEST_PLUGINS"), nil)
	for _, step := range environment.Steps {
		if !step.Certain || (step.Action == model.Replace) != strings.Contains(step.After.Address, "down") {
			t.Errorf("%s: got %s (%s); notes: %q", step.After.Address, step.Action, step.Why(), environment.Graph.Notes)
		}
	}
}

func TestProviderPlansAgainstTheState(t *testing.T) {
	const subnets = `resource "aws_lb" "%s" {
  name               = "edge"
  load_balancer_type = "network"
  subnets            = ["subnet-1"]
}
`
	const state = `{"version": 4, "resources": [{"mode": "managed", "type": "aws_lb", "name": "edge",
  "provider": "provider[\"registry.opentofu.org/hashicorp/aws\"]",
  "instances": [{"attributes": {"id": "lb", "name": "edge", "load_balancer_type": "network", "subnets": ["subnet-1", "subnet-2"]}}]}]}`
	root := changedRepository(t, subnets, []any{"edge"}, []any{"edge"})
	records := t.TempDir()
	sourcetest.Write(t, records, txtar.File{Name: "real.tfstate", Data: []byte(state)})
	withState := func(o *analyze.Options) {
		o.Base = ""
		o.States = []string{filepath.Join(records, "real.tfstate")}
	}
	if step := askProviders(t, root, "", withState).Steps[0]; step.Certain {
		t.Errorf("%s is certain without the provider", step.Action)
	}
	environment := askProviders(t, root, tooltest.NeedDir(t, "IAC_ADVISOR_TEST_PLUGINS"), withState)
	wantSteps(t, environment, map[string]model.Action{"edge": model.Replace})
}

func TestProviderOfAnotherSourceInAnArchive(t *testing.T) {
	binaries, _ := filepath.Glob(filepath.Join(tooltest.NeedDir(t, "IAC_ADVISOR_TEST_PLUGINS"), "*/hashicorp/random/*/*/terraform-provider-*"))
	if len(binaries) == 0 {
		tooltest.Missing(t, "the mirror has no provider random")
	}
	binary, err := os.ReadFile(binaries[0])
	if err != nil {
		t.Fatal(err)
	}
	var archive strings.Builder
	writer := zip.NewWriter(&archive)
	file, _ := writer.CreateHeader(&zip.FileHeader{Name: "terraform-provider-random_v1.2.0"})
	_, _ = file.Write(binary)
	_ = writer.Close()
	dir := t.TempDir()
	source := filepath.Join(dir, "example.org/acme/random")
	writeProvider(t, filepath.Join(source, "terraform-provider-random_1.2.0_"+platform+".zip"), []byte(archive.String()))
	writeProvider(t, filepath.Join(source, "terraform-provider-random_2.0.0_"+platform+".zip"), []byte("outside the constraint"))
	const pets = `terraform {
  required_providers {
    random = { source = "example.org/acme/random", version = "~> 1.0" }
  }
}
resource "random_pet" "longer" { length = %d }
resource "random_pet" "misspelt" { lengt = 2 }
`
	environment := askProviders(t, changedRepository(t, pets, []any{2}, []any{3}), dir, nil)
	wantSteps(t, environment, map[string]model.Action{"longer": model.Replace, "misspelt": model.Same})
	if len(environment.Graph.Facts) == 0 || len(environment.Graph.Notes) > 0 {
		t.Errorf("got facts %v and notes %q, want a fault by the provider's schema", environment.Graph.Facts, environment.Graph.Notes)
	}
}

func TestProviderThatIsNotAskedLeavesTheEmbeddedAnswer(t *testing.T) {
	tooltest.Need(t, "sh")
	const binary = "registry.opentofu.org/hashicorp/random/3.9.0/" + platform + "/terraform-provider-random"
	outside := func(t *testing.T, _ string) string { return t.TempDir() }
	for name, test := range map[string]struct {
		script, note string
		dir          func(t *testing.T, root string) string
		committed    bool
		adjust       func(*analyze.Options)
	}{
		"it crashes":         {script: "exit 2", note: "it ended before it answered", dir: outside},
		"it is no plugin":    {script: "echo hello; exec /bin/sleep 60", note: "does not speak", dir: outside},
		"it names no socket": {script: `echo "1|5|unix|$HOME/az|grpc"; exec /bin/sleep 60`, note: "not its own", dir: outside},
		"it hangs": {
			script: "exec /bin/sleep 60", note: "did not finish in time", dir: outside,
			adjust: func(o *analyze.Options) { o.Engine.Timeout = 200 * time.Millisecond },
		},
		"no-exec": {note: "--no-exec forbids", dir: outside, adjust: func(o *analyze.Options) { o.Engine.NoExec = true }},
		"it is committed": {
			note: "part of the repository", committed: true,
			dir: func(_ *testing.T, root string) string { return filepath.Join(root, "plugins") },
		},
		"a committed link leads to it": {
			note: "part of the repository", committed: true,
			dir: func(t *testing.T, root string) string {
				if err := os.Symlink(t.TempDir(), filepath.Join(root, "plugins")); err != nil {
					t.Skip(err)
				}
				return filepath.Join(root, "plugins")
			},
		},
		"it is in the repository's folder and untracked": {
			script: "exit 2", note: "it ended before it answered",
			dir: func(_ *testing.T, root string) string { return filepath.Join(root, "plugins") },
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := changedRepository(t, `resource "random_pet" "this" { length = %d }`, []any{2}, []any{3})
			dir := test.dir(t, root)
			writeProvider(t, filepath.Join(dir, binary), []byte("#!/bin/sh\n"+test.script))
			if test.committed {
				git(t, root, "add", "plugins")
			}
			environment := askProviders(t, root, dir, test.adjust)
			wantSteps(t, environment, map[string]model.Action{"this": model.Replace})
			if notes := strings.Join(environment.Graph.Notes, "\n"); !strings.Contains(notes, test.note) {
				t.Errorf("got notes %q, want %q", notes, test.note)
			}
		})
	}
}
