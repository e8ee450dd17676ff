package analyze_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

// commit writes files to a new repository, and commits them.
func commit(t *testing.T, files []txtar.File) string {
	t.Helper()
	root := t.TempDir()
	sourcetest.Write(t, root, files...)
	git(t, root, "init")
	git(t, root, "add", "-Af")
	git(t, root, "commit", "-m", "base")
	return root
}

func listAffected(t *testing.T, root string) []string {
	t.Helper()
	projects, err := analyze.Projects(t.Context(), analyze.Options{Paths: []string{root}, Base: "HEAD", Affected: true})
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	for _, project := range projects {
		paths = append(paths, project.Path)
	}
	return paths
}

func TestWhatAChangeAffects(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/affected.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root := commit(t, archive.Files)
	for line := range strings.Lines(string(archive.Comment)) {
		name, projects, isCase := strings.Cut(line, " affects")
		if !isCase {
			continue
		}
		file := filepath.Join(root, name)
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		sourcetest.Write(t, root, txtar.File{Name: name, Data: append(slices.Clone(content), '\n')})
		if got, want := strings.Join(listAffected(t, root), " "), strings.TrimSpace(projects); got != want {
			t.Errorf("%s affects %q, want %q", name, got, want)
		}
		sourcetest.Write(t, root, txtar.File{Name: name, Data: content})
	}
}

// An estate is a made-up repository, whose roots take their values in each of the ways that a change can spread.
type estate struct {
	// values has a number for each thing that a change can alter, by its name.
	values map[string]int
	// sources says where each root takes the name of its store from.
	sources []string
}

func (e estate) files() []txtar.File {
	var files []txtar.File
	add := func(name, format string, args ...any) {
		files = append(files, txtar.File{Name: name, Data: fmt.Appendf(nil, format+"\n", args...)})
	}
	add("modules/outer/main.tf", "module \"inner\" { source = \"../inner\" }\noutput \"name\" { value = module.inner.name }")
	add("modules/inner/main.tf", `output "name" { value = "n%d" }`, e.values["module"])
	add("modules/user/main.tf", `module "outer" { source = "../outer" }`)
	add("shared/name.txt", "n%d", e.values["file"])
	add("shared/common.hcl", `inputs = { name = "n%d" }`, e.values["include"])
	for i, source := range e.sources {
		dir := fmt.Sprintf("roots/r%d", i)
		value := func(kind string) int { return e.values[fmt.Sprint(kind, i)] }
		if value("gone") > 0 {
			continue
		}
		add(dir+"/name.tf", "%s", source)
		if strings.Contains(source, "var.name") {
			add(dir+"/terragrunt.hcl", `include "common" { path = "../../shared/common.hcl" }`)
		}
		if strings.Contains(source, "var.own") {
			add(dir+"/dev.tfvars", `own = "d%d"`, value("tfvars"))
			add(dir+"/prod.tfvars", `own = "p"`)
		}
		if _, unit, found := strings.Cut(source, "# after "); found {
			add(dir+"/terragrunt.hcl", "dependency \"other\" { config_path = %q }\ninputs = { given = dependency.other.outputs.name }", unit)
		}
		add(dir+"/backend.tf", "terraform {\n  backend \"consul\" { path = \"r%d\" }\n}", (i+value("key"))%len(e.sources))
		add(dir+"/outputs.tf", `output "name%s" { value = "${local.name}-%d" }`, strings.Repeat("s", value("output")), value("own"))
		add(dir+"/main.tf", "resource \"aws_ecr_repository\" \"own\" { name = \"r%d-${local.name}\" }\n"+
			"resource \"aws_s3_bucket\" \"own\" { bucket = \"acme-%d\" }", i, (i+value("bucket"))%len(e.sources))
		switch {
		case value("forget") == 0:
			add(dir+"/moving.tf", `resource "aws_ecr_repository" "moving" { name = "moving-%d" }`, i)
		default:
			add(dir+"/moving.tf", "removed {\n  from = aws_ecr_repository.moving\n  lifecycle { destroy = false }\n}")
			add(fmt.Sprintf("roots/r%d/from%d.tf", (i+1)%len(e.sources), i), `resource "aws_ecr_repository" "from%d" { name = "moving-%[1]d" }`, i)
		}
	}
	return files
}

func randomEstate(random *rand.Rand, roots int) estate {
	e := estate{values: map[string]int{}}
	for range roots {
		link := fmt.Sprintf("data \"terraform_remote_state\" \"other\" {\n  backend = \"consul\"\n  config = { path = \"r%d\" }\n}\n"+
			"locals { name = data.terraform_remote_state.other.outputs.name }", random.IntN(roots))
		sources := []string{
			link, link,
			strings.Replace(link, `path = "r`, `path = "${local.prefix}`, 1) + "\nlocals { prefix = \"r\" }",
			"variable \"own\" {}\nlocals { name = var.own }",
			fmt.Sprintf("variable \"given\" {}\nlocals { name = var.given } # after ../r%d", random.IntN(roots)),
			"locals {\n  names = { dev = \"d\", prod = \"p\" }\n  name  = local.names[terraform.workspace]\n}",
			"locals { from = \"../../modules/outer\" }\nmodule \"name\" { source = local.from }\nlocals { name = module.name.name }",
			`locals { name = "fixed" }`,
			"module \"name\" { source = \"../../modules/outer\" }\nlocals { name = module.name.name }",
			`locals { name = trimspace(file("${path.module}/../../shared/name.txt")) }`,
			`locals { name = trimspace(file(join("/", ["..", "..", "shared", "name.txt"]))) }`,
			"variable \"name\" {}\nlocals { name = var.name }",
		}
		e.sources = append(e.sources, sources[random.IntN(len(sources))])
	}
	return e
}

func analyzed(t *testing.T, options analyze.Options) *analyze.Result {
	t.Helper()
	result, err := analyze.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// allAbout describes some projects, with their old findings too.
func allAbout(result *analyze.Result, paths []string) []string {
	var lines []string
	for _, project := range result.Projects {
		if slices.Contains(paths, project.Path) {
			lines = append(lines, fmt.Sprint(project.Project, project.Status, project.Gaps, project.Notes))
		}
	}
	for _, finding := range result.Findings {
		// The other side of an old conflict is not evaluated.
		if slices.Contains(paths, finding.Project) && (finding.New || finding.Rule != "double-ownership") {
			lines = append(lines, fmt.Sprintln(finding.Severity, finding.Rule, finding.Location, finding.Message, finding.New))
		}
	}
	return lines
}

// newFindings leaves out the second report of a conflict, in the root that the change does not touch.
func newFindings(result *analyze.Result) []string {
	var found []string
	for _, finding := range result.Findings {
		switch {
		case !finding.New:
		case finding.Rule == "double-ownership" || finding.Rule == "state-conflict":
			found = append(found, fmt.Sprint(finding.Severity, " ", finding.Rule))
		default:
			found = append(found, fmt.Sprint(finding.Severity, " ", finding.Rule, " ", finding.Location, " ", finding.Message))
		}
	}
	if result.Incomplete(true) {
		found = append(found, "incomplete")
	}
	return found
}

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

// One run with Affected, and one for each affected project as on a job matrix, must both give the full run's verdict.
func TestAffectedKeepsTheVerdict(t *testing.T) {
	const roots = 7
	changes := []string{"module", "file", "include", "own", "tfvars", "output", "key", "bucket", "forget", "gone"}
	for seed := range 2 * len(changes) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			e := randomEstate(random, roots)
			root := commit(t, e.files())
			git(t, root, "rm", "-r", ".")
			for _, change := range []string{changes[seed%len(changes)], changes[random.IntN(len(changes))]}[:1+seed/len(changes)] {
				e.values[change]++
				e.values[fmt.Sprint(change, random.IntN(roots))]++
			}
			sourcetest.Write(t, root, e.files()...)
			options := analyze.Options{Paths: []string{root}, Base: "HEAD"}
			full := analyzed(t, options)
			options.Affected = true
			narrow, affected := analyzed(t, options), listAffected(t, root)
			if diff := cmp.Diff(allAbout(full, affected), allAbout(narrow, affected)); diff != "" {
				t.Errorf("the affected projects, -full +affected:\n%s", diff)
			}
			want := distinct(newFindings(full))
			if diff := cmp.Diff(want, distinct(newFindings(narrow))); diff != "" {
				t.Errorf("-full +affected:\n%s", diff)
			}
			var merged []string
			for _, project := range affected {
				options.Paths = []string{filepath.Join(root, project)}
				merged = append(merged, newFindings(analyzed(t, options))...)
			}
			if diff := cmp.Diff(want, distinct(merged)); diff != "" {
				t.Errorf("-full +matrix:\n%s", diff)
			}
			t.Logf("%d of %d roots are affected, with %d findings", len(affected), roots, len(want))
		})
	}
}
