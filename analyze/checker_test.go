package analyze

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

const twoRoots = `
-- app/main.tf --
module "db" { source = "../modules/db" }
-- modules/db/main.tf --
resource "terraform_data" "db" { input = file("${path.module}/schema.sql") }
-- modules/db/schema.sql --
-- dns/main.tf --
resource "terraform_data" "zone" {}
-- README.md --
`

const leak = `locals { db_password = "tR7-pq2Lmx" }`

func TestAnUpdateChecksOnlyWhatReadTheFile(t *testing.T) {
	evaluated := 0
	c, err := open(t.Context(), Options{Paths: []string{sourcetest.Tree(t, twoRoots).Root}, Progress: func(int, int) { evaluated++ }})
	if err != nil {
		t.Fatal(err)
	}
	defer c.close()
	for _, step := range []struct {
		name, file string
		content    []byte
		evaluated  int
		findings   []string
	}{
		{"the first check", "README.md", nil, 2, nil},
		{"a file that nothing reads", "README.md", []byte("text"), 0, nil},
		{"a file that a function reads", "modules/db/schema.sql", []byte("select 1"), 1, nil},
		{"a new file in a module", "modules/db/new.tf", []byte(leak), 1, []string{"app"}},
		{"another root", "dns/main.tf", []byte(leak), 1, []string{"app", "dns"}},
		{"a buffer that is dropped", "modules/db/new.tf", nil, 1, []string{"dns"}},
		{"the configuration", ".iac-advisor.yaml", []byte("version: 1\nrules: {secret-in-repo: off}"), 2, nil},
	} {
		evaluated = 0
		if err := c.update(t.Context(), map[string][]byte{step.file: step.content}); err != nil {
			t.Fatalf("%s: %v", step.name, err)
		}
		result, err := c.check(t.Context())
		if err != nil {
			t.Fatalf("%s: %v", step.name, err)
		}
		var findings []string
		for _, finding := range result.Findings {
			if finding.Rule == "secret-in-repo" {
				findings = append(findings, finding.Project)
			}
		}
		slices.Sort(findings)
		if diff := cmp.Diff(step.findings, findings); diff != "" || evaluated != step.evaluated {
			t.Errorf("%s: %d projects were evaluated, want %d\n%s", step.name, evaluated, step.evaluated, diff)
		}
	}
}

func TestAnUpdateFindsAndLosesTheCrossplaneProject(t *testing.T) {
	c, err := open(t.Context(), Options{Paths: []string{sourcetest.Tree(t, twoRoots+"-- apis/xrd.yaml --\n").Root}, SkipRules: true})
	if err != nil {
		t.Fatal(err)
	}
	defer c.close()
	const xrd = "apiVersion: apiextensions.crossplane.io/v1\nkind: CompositeResourceDefinition\nmetadata: {name: xs.example.org}\n"
	for _, step := range []struct {
		file, content string
		projects      int
		readsYAML     bool
	}{
		{"apis/xrd.yaml", xrd, 3, true},
		{"dns/main.tf", leak, 3, false},
		{"apis/xrd.yaml", "\n", 2, true},
	} {
		before := c.head.manifestReads
		if err := c.update(t.Context(), map[string][]byte{step.file: []byte(step.content)}); err != nil {
			t.Fatal(err)
		}
		if readsYAML := c.head.manifestReads != before; len(c.jobs) != step.projects || readsYAML != step.readsYAML {
			t.Errorf("after %+v there are %d projects, and YAML was read: %t", step, len(c.jobs), readsYAML)
		}
	}
}
