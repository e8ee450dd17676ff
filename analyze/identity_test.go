package analyze_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
	"github.com/iac-advisor/iac-advisor/reports"
)

// A repository is the text of each file, with one project that has a database.
type repository struct {
	files map[string]string
	// dir is the project's folder, and values the file in it that decides whether the database is encrypted.
	dir, values string
}

const (
	ordersInHCL = `provider "aws" {}
variable "encrypted" { default = false }
resource "aws_db_instance" "orders" {
  identifier        = "orders"
  storage_encrypted = var.encrypted
}
`
	ordersInYAML = `name: orders
runtime: yaml
config:
  encrypted: {type: boolean, default: false}
resources:
  orders:
    type: aws:rds/instance:Instance
    properties:
      instanceClass: db.t4g.micro
      storageEncrypted: ${encrypted}
`
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomRepository(random *rand.Rand) *repository {
	r := &repository{dir: "orders", files: map[string]string{"dns/main.tf": `resource "terraform_data" "zone" {}`}}
	if random.IntN(3) == 0 {
		r.files["orders/Pulumi.yaml"], r.values = ordersInYAML, "Pulumi.yaml"
		if random.IntN(2) == 0 {
			r.files["orders/Pulumi.prod.yaml"], r.values = "config:\n  orders:encrypted: false\n", "Pulumi.prod.yaml"
		}
		return r
	}
	r.files["orders/main.tf"], r.values = ordersInHCL, "main.tf"
	backend := pick(random, "", `backend "s3" {}`, "backend \"s3\" {\nbucket = \"state\"\nkey = \"orders\"\n}")
	r.files["orders/backend.tf"] = "terraform {\n" + backend + "\n}\n"
	for _, environment := range pick(random, nil, []string{"prod"}, []string{"dev", "prod"}) {
		r.values = environment + ".tfvars"
		r.files["orders/"+r.values] = "encrypted = false\n"
	}
	return r
}

func (r *repository) rename(from, to string) {
	for name, text := range maps.Clone(r.files) {
		if rest, found := strings.CutPrefix(name, from); found {
			delete(r.files, name)
			r.files[to+rest] = text
		}
	}
}

func (r *repository) add(name, text string) {
	name = path.Join(r.dir, name)
	if r.files[name] == "" {
		r.files[name] = text
	}
}

var disguises = []func(*repository, *rand.Rand){
	func(r *repository, random *rand.Rand) {
		to := pick(random, "stacks/orders", "shop", "examples/db", "chart/templates/db")
		r.rename(r.dir+"/", to+"/")
		r.dir, r.files["chart/Chart.yaml"] = to, "name: chart\n"
	},
	func(r *repository, random *rand.Rand) {
		r.rename(r.dir+"/prod.", r.dir+"/"+pick(random, "production.", "live.", "envs/blue.", "unread.", "terraform."))
		r.rename(r.dir+"/Pulumi.prod.", r.dir+"/Pulumi.production.")
	},
	func(r *repository, _ *rand.Rand) { r.rename(r.dir+"/main.tf", r.dir+"/database.tf") },
	func(r *repository, random *rand.Rand) {
		r.add(pick(random, "tests/fixture/main.tf", "ci/plan/main.tf"), `module "m" { source = "../.." }`)
	},
	func(r *repository, _ *rand.Rand) {
		r.files["live/main.tf"] = fmt.Sprintf(`module "m" { source = "../%s" }`, r.dir)
	},
	func(r *repository, random *rand.Rand) {
		r.add("Pulumi.yaml", "name: other\nruntime: "+pick(random, "yaml", "hcl"))
	},
	func(r *repository, random *rand.Rand) {
		r.add(pick(random, "Pulumi.prod.yaml", "Pulumi.qa.yaml"), "config: {}\n")
	},
	func(r *repository, _ *rand.Rand) { r.add("qa.tfvars", "# Nothing yet.\n") },
	func(r *repository, _ *rand.Rand) { r.add("blank.tf", "{% if cookiecutter.queue %}\n{% endif %}\n") },
	func(r *repository, _ *rand.Rand) { r.add("main.tfcomponent.hcl", "\n") },
	func(r *repository, _ *rand.Rand) { r.add("terragrunt.hcl", "\n") },
}

func TestNoDisguiseHidesADestructiveEdit(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 14))
			r := randomRepository(random)
			var files []txtar.File
			for name, text := range r.files {
				files = append(files, txtar.File{Name: "base/" + name, Data: []byte(text)})
			}
			edited := path.Join(r.dir, r.values)
			r.files[edited] = strings.Replace(r.files[edited], "false", "true", 1)
			for _, index := range random.Perm(len(disguises))[:1+random.IntN(4)] {
				disguises[index](r, random)
			}
			for name, text := range r.files {
				files = append(files, txtar.File{Name: "head/" + name, Data: []byte(text)})
			}
			result := check(t, files)
			found := slices.ContainsFunc(result.Findings, func(f analyze.Finding) bool {
				return f.New && f.Rule == "destroys-data" && f.Severity == "error"
			})
			if !found && !result.Incomplete(true) {
				t.Errorf("it passes:\n%s\n%s", txtar.Format(&txtar.Archive{Files: files}), render(t, reports.CheckFormats["table"], result))
			}
		})
	}
}

const readsFiles = `
-- app/main.tf --
resource "aws_ebs_volume" "data" {
  availability_zone = file("zone.txt")
  snapshot_id       = try(file("local/snapshot"), "none")
  kms_key_id        = <<-EOT
    key
  EOT
}
-- app/zone.txt --
eu-west-1a
-- other/main.tf --
resource "aws_s3_bucket" "logs" {}
-- .gitignore --
local/
`

func TestTheBaseIsReadAsTheWorkingTreeIs(t *testing.T) {
	write := func(t *testing.T, root, name, text string) {
		sourcetest.Write(t, root, txtar.File{Name: name, Data: []byte(text)})
	}
	checkOutAgain := func(t *testing.T, root string) {
		git(t, root, "rm", "-r", "app")
		git(t, root, "checkout", "HEAD", "app")
	}
	for name, prepare := range map[string]func(t *testing.T, root string){
		"autocrlf": func(t *testing.T, root string) {
			git(t, root, "config", "core.autocrlf", "true")
			checkOutAgain(t, root)
		},
		"eol": func(t *testing.T, root string) {
			write(t, root, ".git/info/attributes", "* text eol=crlf\n")
			checkOutAgain(t, root)
		},
		"a filter": func(t *testing.T, root string) {
			write(t, root, ".git/info/attributes", "*.txt filter=upper\n")
			git(t, root, "config", "filter.upper.smudge", "touch ran; tr a-z A-Z")
			git(t, root, "config", "filter.upper.clean", "touch ran; tr A-Z a-z")
			checkOutAgain(t, root)
			_ = os.Remove(filepath.Join(root, "ran"))
		},
		"a sparse checkout": func(t *testing.T, root string) { git(t, root, "sparse-checkout", "set", "app") },
		"an ignored file":   func(t *testing.T, root string) { write(t, root, "app/local/snapshot", "snap-1") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := sourcetest.Tree(t, readsFiles).Root
			git(t, root, "init")
			git(t, root, "add", "-A")
			git(t, root, "commit", "-m", "base")
			prepare(t, root)
			expect := func(want string) {
				t.Helper()
				result, err := analyze.Run(t.Context(), analyze.Options{Paths: []string{root}, Base: "HEAD", SkipRules: true})
				if err != nil {
					t.Fatal(err)
				}
				output := render(t, reports.PreviewFormats["table"], result)
				if !strings.Contains(output, want) || strings.Contains(output, "forget") || result.Incomplete(true) {
					t.Errorf("want %q:\n%s", want, output)
				}
			}
			text, _ := os.ReadFile(filepath.Join(root, "app/main.tf"))
			write(t, root, "app/main.tf", "/* A comment. */ "+string(text))
			expect(" unchanged. ")
			write(t, root, "app/zone.txt", "eu-west-1b\n")
			expect("1 to replace")
			if _, err := os.Stat(filepath.Join(root, "ran")); err == nil {
				t.Error("a filter ran")
			}
		})
	}
}

func TestWhatASparseCheckoutLeavesOutIsNotMissing(t *testing.T) {
	root := sourcetest.Tree(t, `
-- app/main.tf --
module "db" { source = "../modules/db" }
resource "terraform_data" "a" { input = file("../texts/a.txt") }
-- modules/db/main.tf --
-- texts/a.txt --
`).Root
	git(t, root, "init")
	git(t, root, "add", "-A")
	git(t, root, "commit", "-m", "base")
	git(t, root, "sparse-checkout", "set", "app")
	result, err := analyze.Run(t.Context(), analyze.Options{Paths: []string{root}})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Findings) > 0 || len(result.Projects[0].Gaps) != 2 {
		t.Errorf("the findings are %v, and the gaps %v", result.Findings, result.Projects[0].Gaps)
	}
}
