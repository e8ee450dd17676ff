package static_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/static"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// An input is a file of testdata. A comment on a line states a fault there, by a part of "MESSAGE; FIX":
//
//	# want: TEXT              in every dialect
//	# want OpenTofu: TEXT     only in that one
//	# doubt: TEXT             with a doubt
//
// The lines of its header may be "reusable", "open", "expanded", "instances: ADDRESS...", and "not for TOOL: REASON".
type input struct {
	dir    string
	header []string
	files  map[string]string
	wants  []want
}

type want struct {
	place, dialect, text string
	doubt                bool
}

var wantComment = regexp.MustCompile(`# (want|doubt)(?: (\w+))?: ([^#]*)`)

// secret stands in the inputs wherever a value could be mistaken for a name.
const secret = "hunter2"

func eachInput(t *testing.T, test func(*testing.T, input)) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("no inputs", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			test(t, extract(t, archive))
		})
	}
}

func extract(t testing.TB, archive *txtar.Archive) input {
	in := input{dir: t.TempDir(), header: strings.Split(string(archive.Comment), "\n"), files: map[string]string{}}
	for i, file := range archive.Files {
		for number, line := range strings.Split(string(file.Data), "\n") {
			for _, match := range wantComment.FindAllStringSubmatch(line, -1) {
				place := fmt.Sprintf("%s:%d", file.Name, number+1)
				in.wants = append(in.wants, want{place, match[2], strings.TrimSpace(match[3]), match[1] == "doubt"})
			}
		}
		archive.Files[i].Data = regexp.MustCompile(`(?m) # (want|doubt).*$`).ReplaceAll(file.Data, nil)
		in.files[file.Name] = string(archive.Files[i].Data)
	}
	if err := txtar.Write(archive, in.dir); err != nil {
		t.Fatal(err)
	}
	return in
}

func (in input) setting(prefix string) string {
	for _, line := range in.header {
		if rest, found := strings.CutPrefix(line, prefix+": "); found {
			return rest
		}
	}
	return ""
}

func loaderOf(t testing.TB, dir string) *config.Loader {
	tree, err := source.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return config.NewLoader(tree.Without(func(name string) bool { return name == "ignored.tf" }))
}

// treeOf follows the calls that have a plain local source.
func treeOf(loader *config.Loader, dir string, call *config.Block, above []string) *static.Module {
	m := &static.Module{Module: loader.Module(dir), Call: call, Children: map[string]*static.Module{}}
	above = append(slices.Clip(above), dir)
	for _, name := range m.Calls.Names {
		block := m.Calls.Get(name)
		address := config.Constant(block.Expr("source"))
		if below := modules.LocalDir(dir, address); modules.IsLocal(address) && !slices.Contains(above, below) {
			m.Children[name] = treeOf(loader, below, block, above)
		}
	}
	return m
}

func (in input) check(t testing.TB, loader *config.Loader, dialect static.Dialect) []static.Fault {
	root := treeOf(loader, ".", nil, nil)
	for _, problem := range root.Problems {
		t.Fatalf("%s: %s", problem.At, problem.Message)
	}
	root.Instances = map[string]bool{}
	for _, address := range strings.Fields(in.setting("instances")) {
		root.Instances[address] = true
	}
	root.Expanded = map[*config.Block]bool{}
	for _, block := range root.Blocks {
		root.Expanded[block.Nested("dynamic")] = slices.Contains(in.header, "expanded")
	}
	options := static.Options{Dialect: dialect, Reusable: slices.Contains(in.header, "reusable"), Open: slices.Contains(in.header, "open")}
	faults := static.Check(root, options)
	if in.files["terraform.tfvars"] != "" {
		body, problem := loader.Body("terraform.tfvars")
		if problem != nil {
			t.Fatal(problem.Message)
		}
		faults = append(faults, static.CheckValues(body, root.Module, dialect)...)
	}
	return faults
}

func TestFaults(t *testing.T) {
	eachInput(t, func(t *testing.T, in input) {
		loader := loaderOf(t, in.dir)
		for _, dialect := range []static.Dialect{static.Either, static.OpenTofu, static.Terraform} {
			wants := slices.DeleteFunc(slices.Clone(in.wants), func(w want) bool {
				return w.dialect != "" && w.dialect != strings.Replace(dialect.String(), "either tool", "Either", 1)
			})
			for _, fault := range in.check(t, loader, dialect) {
				place, text := config.Position(fault.At), fault.Message+"; "+fault.Fix
				i := slices.IndexFunc(wants, func(w want) bool {
					return w.place == place && w.doubt == (fault.Doubt != "") && strings.Contains(text, w.text)
				})
				if i < 0 {
					t.Errorf("%s, %s: unexpected %q, with the doubt %q", dialect, place, text, fault.Doubt)
					continue
				}
				wants = slices.Delete(wants, i, i+1)
				if fault.Subject == "" || fault.Fix == "" || strings.Contains(text+fault.Name+fault.Subject, secret) {
					t.Errorf("%s: no subject, no fix, or a secret in %q about %q", place, text, fault.Name)
				}
			}
			for _, w := range wants {
				t.Errorf("%s, %s: missing %q", dialect, w.place, w.text)
			}
		}
	})
}

func TestNearestNamesCorrectTheConfiguration(t *testing.T) {
	in := extract(t, txtar.Parse([]byte(`
-- main.tf --
variable "stage" { type = list(strng) }
locals { région = "é${var.stgae}" }
module "m" {
  source = "./m"
  naem   = local.stage
}
resource "terraform_data" "first" {
  input = [module.m.ful_name, terraform_data.secnod.id, vars.stage, stage, path.modul]
  provisioner "local_exec" { command = "true" }
  lifecycle { prevent_detroy = true }
}
-- second.tf.json --
{"resource": {"terraform_data": {"second": {"input": "${local.region}"}}}}
-- m/main.tf --
variable "name" {}
output "full_name" { vaule = var.name }
`)))
	faults := in.check(t, loaderOf(t, in.dir), static.Either)
	if len(faults) != 13 {
		t.Errorf("%d faults", len(faults))
	}
	for _, fault := range slices.Backward(faults) {
		name, at := fault.NameAt.Filename, fault.NameAt
		if name == "" {
			t.Fatalf("no correction for %q", fault.Message)
		}
		in.files[name] = in.files[name][:at.Start.Byte] + fault.Nearest + in.files[name][at.End.Byte:]
		if err := os.WriteFile(filepath.Join(in.dir, name), []byte(in.files[name]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, fault := range in.check(t, loaderOf(t, in.dir), static.Either) {
		t.Errorf("after the corrections: %s", fault.Message)
	}
}
