package tofu_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

func using(expression string) string {
	return "resource \"a_b\" \"c\" {\n  v = " + expression + "\n}\n"
}

// chain makes locals l1 to lN, each from the one before, which @ stands for.
func chain(first, next string, n int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%slocals {\n  l0 = %s\n", using(fmt.Sprintf("local.l%d", n)), first)
	for i := range n {
		fmt.Fprintf(&text, "  l%d = %s\n", i+1, strings.ReplaceAll(next, "@", fmt.Sprintf("local.l%d", i)))
	}
	return text.String() + "}\n"
}

func yamlBomb() string {
	text := `l0: &l0 [x, x]\n`
	for i := range 40 {
		text += fmt.Sprintf(`l%d: &l%[1]d [*l%d, *l%[2]d]\n`, i+1, i)
	}
	return text
}

func hostileInputs() map[string]struct{ main, code string } {
	const thousand = "range(1000)"
	return map[string]struct{ main, code string }{
		"count":            {`resource "a_b" "c" { count = 1e9 }`, "limit"},
		"setproduct":       {using("setproduct(" + strings.Repeat(thousand+",", 3) + ")"), "limit"},
		"nested loops":     {using(strings.Repeat("[for x in "+thousand+" : ", 3) + "0]]]"), "limit"},
		"doubled text":     {chain(`"xx"`, `"${@}${@}"`, 60), "limit"},
		"doubled tuples":   {chain(`[1]`, `[@, @]`, 60), "limit"},
		"long chain":       {chain(`1`, `@`, 25_000), "limit"},
		"format width":     {using(`format("%999999999d", 1)`), "limit"},
		"indent":           {using(`indent(1e9, "a\nb")`), "limit"},
		"replace":          {using(`replace(format("%99999d", 1), "", format("%99999d", 1))`), "limit"},
		"split":            {using(`split("", format("%999999d", 1))`), "limit"},
		"YAML aliases":     {using(`yamldecode("` + yamlBomb() + `")`), "limit"},
		"JSON nesting":     {using(`jsondecode(replace(format("%99999s", ""), " ", "["))`), "limit"},
		"try is no way in": {using(`try(indent(1e9, "a\nb"), "")`), "limit"},
		"huge number":      {using(`"x${1e999999}"`), "expression"},
		"template cycle":   {using(`templatestring(local.t, { t = local.t })`) + `locals { t = "$${templatestring(t, { t = t })}" }`, "limit"},
		"nested brackets":  {using(strings.Repeat(`["]",`, 20_000)), "unreadable-file"},
		"many operators":   {using(strings.Repeat("!", 50_000) + "true"), "unreadable-file"},
		"module outside":   {calling(`"../../x"`), "module-not-read"},
		"file above":       {using(`try(file("../x"), "")`), "outside-repository"},
		"absolute file":    {using(`fileexists("/x/y")`), "outside-repository"},
		"git's folder":     {using(`file(".git/config")`), "outside-repository"},
		"link out":         {using(`fileset("link", "*")`), "outside-repository"},
		"a provider's":     {using(`provider::aws::arn_parse("x")`) + "terraform {\n  required_providers { aws = {} }\n}", "function"},
	}
}

func TestWhatCannotBeEvaluatedIsAGap(t *testing.T) {
	for name, test := range hostileInputs() {
		t.Run(name, func(t *testing.T) {
			tree := sourcetest.Tree(t, files("main.tf", test.main, ".git/config", "private"))
			if err := os.Symlink(t.TempDir(), filepath.Join(tree.Root, "link")); err != nil {
				t.Skip(err)
			}
			graph := evaluateTree(t, tree, engine.Options{}, engine.Request{})
			if len(graph.Gaps) == 0 || graph.Gaps[0].Code != test.code || len(graph.Facts) > 0 {
				t.Errorf("want the gap %s and no fact, got %.300v", test.code, graph.Gaps)
			}
		})
	}
}

func TestAModuleThatCallsItselfFailsWithAFinding(t *testing.T) {
	graph := evaluate(t, "main.tf", calling(`"./"`))
	if !graph.Failed || graph.Gaps[0].Code != model.GapModuleCycle || len(graph.Facts) != 1 {
		t.Errorf("the gaps are %v, with %d facts", graph.Gaps, len(graph.Facts))
	}
}

func TestModulesThatMultiplyAreRefused(t *testing.T) {
	pairs := []string{"main.tf", calling(`"./m0"`)}
	for i := range 4 {
		pairs = append(pairs, fmt.Sprintf("m%d/main.tf", i), fmt.Sprintf("module \"m\" {\n  source = \"../m%d\"\n  count = 1000\n}", i+1))
	}
	if graph := evaluate(t, append(pairs, "m4/main.tf", "")...); len(graph.Gaps) == 0 || graph.Gaps[0].Code != "limit" {
		t.Errorf("the gaps are %.300v", graph.Gaps)
	}
}

func TestSyntaxErrorsHaveTheirPlace(t *testing.T) {
	for _, test := range []struct{ file, content, want string }{
		{"b.tf", "locals {\n  a = (\n}", "b.tf:3:1"},
		{"b.tf", "\nvariable \"v\" {}", "b.tf:2:1"},
		{"b.tf", `resource "only_one" {}`, "b.tf:1:1"},
		{"b.tf.json", "{\n\"locals\": {\"a\": \"${\"}}", "b.tf.json:2:17"},
		{"b.tf.json", `{"resource": 1}`, "b.tf.json:1:14"},
		{"terraform.tfvars", "v = 1\nv = 2", "terraform.tfvars:2:1"},
		{"terraform.tfvars.json", `{"v": hunter}`, "terraform.tfvars.json:1:7"},
	} {
		graph := evaluate(t, "a.tf", aVariable, test.file, test.content)
		if len(graph.Facts) != 1 || graph.Status() != model.Failed {
			t.Errorf("%s: %s, with %d facts", test.content, graph.Status(), len(graph.Facts))
		} else if fact := graph.Facts[0]; fact.Location.String() != test.want || strings.Contains(fmt.Sprint(fact.Data), "hunter") {
			t.Errorf("%s: got %s %v, want %s", test.content, fact.Location, fact.Data, test.want)
		}
	}
}

// Made anew for each instance, these lists would use up the evaluation's steps.
func TestInstancesShareALongList(t *testing.T) {
	graph := evaluate(t, "main.tf", `
locals {
  rows = flatten([for i in range(40) : [for j in range(100) : { name = "n${i * 100 + j}", sizes = [0, 1] }]])
}
resource "a_b" "c" {
  count = length(local.rows)
  name  = element(reverse(local.rows[*].name), count.index)
}
resource "a_b" "d" {
  count = 2
  size  = element(local.rows[*].sizes[count.index], 0)
  first = element(slice(local.rows[*].name, count.index, 2), 0)
}`)
	got := []any{
		resourceAt(t, graph, "a_b.c[0]").Inputs["name"], resourceAt(t, graph, "a_b.c[3999]").Inputs["name"],
		fmt.Sprint(resourceAt(t, graph, "a_b.d[0]").Inputs), fmt.Sprint(resourceAt(t, graph, "a_b.d[1]").Inputs),
	}
	if want := []any{"n3999", "n0", "map[first:n0 size:0]", "map[first:n1 size:1]"}; !slices.Equal(got, want) || len(graph.Gaps) > 0 {
		t.Errorf("got %v, with the gaps %+v", got, graph.Gaps)
	}
}
