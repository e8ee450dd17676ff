package policies

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/open-policy-agent/opa/v1/ast"
)

// opaTypeErrors runs OPA's own type checker on a set, which also knows what the built-in functions take.
func opaTypeErrors(library *Library, set *Set) ast.Errors {
	fields := object{}
	for _, schema := range inputSchemas() {
		maps.Copy(fields, fieldsOf(schema))
	}
	anyScope := ast.NewSchemaSet()
	anyScope.Put(ast.SchemaRootRef, object{"type": "object", "properties": fields})
	modules := map[string]*ast.Module{}
	for name := range set.compiler.Modules {
		modules[name], _ = library.files[name].whole()
	}
	compiler := ast.NewCompiler().WithCapabilities(Capabilities()).WithSchemas(anyScope)
	compiler.Compile(modules)
	return compiler.Errors
}

func TestBuiltinRulesFitTheInputsSchema(t *testing.T) {
	library, set := compileBuiltins(t)
	for _, err := range library.typeErrors(set.compiler, func(bool) bool { return true }) {
		t.Error(err)
	}
	for _, err := range opaTypeErrors(library, set) {
		t.Error(err)
	}
}

func typeCheck(t *testing.T, scope, helpers, condition string) string {
	t.Helper()
	const rule = "# METADATA\n# custom: {severity: info, scope: %s}\npackage team.rule\n\nimport data.lib.iac\n\nsame(x) := x\n%s\nfindings contains 1 if { %s }\n"
	set := compileFolder(t, fstest.MapFS{
		"rule.rego": {Data: fmt.Appendf(nil, rule, scope, helpers, condition)},
		"data.yaml": {Data: []byte("settings: {regions: [eu-west-1], owners: [{team: web}]}")},
	})
	return strings.Join(set.Messages(), "\n")
}

func TestASlipFailsTheTypeCheck(t *testing.T) {
	for _, c := range []struct{ scope, condition, right, wrong, want string }{
		{"project", "input.%s", "resources", "resorces", `team/rule.rego:9: input has no field "resorces"; did you mean "resources"?`},
		{"project", "input.project.%s", "reusable", "reuseable", `input.project has no field "reuseable"`},
		{"project", "input.facts.%s", "xr_violation", "xr_violations", `did you mean "xr_violation"?`},
		{"project", "some fact in input.facts.xr_violation; fact.%s", "nearest", "nearst", "nearst"},
		{"project", "some r in iac.managed; r.catalog.%s", "holds_data", "hold_data", `input.resources[_].catalog has no field "hold_data"`},
		{"project", `some r in iac.managed; r.%s.id == "x"`, "catalog", "catalogue", `no field "catalogue"`},
		{"project", `iac.resources["a"].%s`, "taggable", "tagable", `no field "tagable"`},
		{"project", "some fact in input.facts.unready; same(fact).%s", "reason", "raeson", `no field "raeson"`},
		{"project", `object.get(input.steps[0].before, ["lifecycle", %q], 0)`, "protect", "protected", `no field "protected"`},
		{"project", "input.resources%s.type", "[_]", "", `input.resources has no field "type"`},
		{"project", "input.project.reusable == %s", "true", `"true"`, "input.project.reusable is never a string"},
		{"project", "iac.tool == %q", "opentofu", "terraform", `input.project.tool is never "terraform"`},
		{"project", "some step in input.steps; %q != step.action", "delete", "deleted", `did you mean "delete"?`},
		{"project", "input.%s", "resources", "pairs", `no field "pairs"`},
		{"project", "count(iac.%s) > 0", "managed", "manged", "no rule or data file defines data.lib.iac.manged"},
		{"project", "data.%s.regions", "settings", "options", "no rule or data file defines data.options"},
		{"project", "data.settings.%s", "regions", "region", `did you mean "regions"?`},
		{"repository", "input.projects[0].resources[0].%s", "physical", "inputs", "inputs"},
		{"migration", "input.pairs[0].differences[0].%s", "forces", "force", "force"},
	} {
		if got := typeCheck(t, c.scope, "", fmt.Sprintf(c.condition, c.right)); got != "" {
			t.Errorf("%s is refused: %s", c.right, got)
		}
		if got := typeCheck(t, c.scope, "", fmt.Sprintf(c.condition, c.wrong)); !strings.Contains(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("%s gives %q, want one line with %q", c.wrong, got, c.want)
		}
	}
}

func TestACorrectRulePassesTheTypeCheck(t *testing.T) {
	for name, c := range map[string]struct{ helpers, condition string }{
		"any input":               {"", `some r in iac.managed; r.inputs.a.b[0].c == 1; r.common.d[_].e == "x"; r.details.f`},
		"null":                    {"", `some r in iac.managed; r.catalog != null; r.physical == null; r.name != null`},
		"several types":           {"", `some c in input.steps[_].changes; c.was == "a"; c.now == 1; c.was != true`},
		"a number":                {"", `input.version == 1; input.resources[0].line != 0`},
		"a computed key":          {"", `some kind in ["unready"]; input.facts[kind][_].ref`},
		"a function of two kinds": {"title(x) := x.address\ntitle(x) := x.kind", `title(input.resources[0]) == title(input.declarations[0])`},
		"a function of own data":  {"team(x) := x.team\nteam(x) := x.name", `team(input.resources[0]) == team(data.settings.owners[0])`},
		"a function of a literal": {"size(x) := x.size\nsize(x) := x.line", `size(input.resources[0]) == size({"size": 1})`},
		"a pair":                  {"", `some [r, own] in [[r, {"limit": 1}] | some r in iac.managed]; r.line > own.limit`},
		"an extended resource":    {"", `some r in iac.managed; object.union(r, {"own": 1}).own == 1`},
		"a value with a default":  {`mode(r) := r.mode if r.uncertain` + "\n" + `else := "sure"`, `mode(input.resources[0]) == "sure"`},
		"a key of an object":      {`is(x) if x == "path"`, `some key, _ in input.project; is(key); not is(input.project.tool)`},
		"another input":           {"size := input.size", `size == 1 with input as {"size": 1}`},
		"a key that is left out":  {"", `not data.settings.exemptions[input.project.path]`},
		"walk":                    {"", `walk(input.resources[0], [_, value]); value.anything`},
	} {
		if got := typeCheck(t, "project", c.helpers, c.condition); got != "" {
			t.Errorf("%s: %s", name, got)
		}
	}
}
