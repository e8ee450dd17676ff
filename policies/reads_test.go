package policies

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"testing/fstest"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// compileCustom compiles one rule of a team, beside a library of the team's.
func compileCustom(t *testing.T, imports, condition string) *Set {
	t.Helper()
	rule := "# METADATA\n# custom:\n#   severity: error\npackage team.sized\n\n" + imports +
		"\n\nfindings contains {\"ref\": \"project\", \"message\": \"found\"} if {\n" + condition + "\n}\n"
	return compileFolder(t, fstest.MapFS{
		"rule.rego":   {Data: []byte(rule)},
		"shared.rego": {Data: []byte("package team.shared\n\nsize(subject) := subject.inputs.size\n\nname(subject) := subject.name\n")},
	})
}

func compileFolder(t *testing.T, files fstest.MapFS) *Set {
	t.Helper()
	library, err := Load(Folder{Name: "team", Files: files})
	if err != nil {
		t.Fatal(err)
	}
	set, err := library.Compile(func(rule Rule) bool { return rule.custom }, allTools)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func judgeDisk(t *testing.T, set *Set) []Verdict {
	t.Helper()
	disk := &model.Resource{Address: "disk.a", Type: "disk", Name: "a", Values: model.Values{Inputs: map[string]any{"size": 77}}}
	verdicts, err := set.Judge(t.Context(), &Input{
		Project: &model.Project{Tool: model.OpenTofu, Path: "."},
		Graph:   &model.Graph{Resources: []*model.Resource{disk}},
		Steps:   []*model.Step{{Action: model.Update, Before: disk, After: disk}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return verdicts
}

func TestEveryShareOfALongListKeepsItsOrderAndPlaces(t *testing.T) {
	set := compileFolder(t, fstest.MapFS{"rule.rego": {Data: []byte(`# METADATA
# custom:
#   severity: error
package team.ordered

findings contains {"ref": r.ref, "message": r.name} if {
	some index, r in input.resources
	r.line == index + 1
}
`)}})
	graph := &model.Graph{}
	for i := range 3*minShare + 1 {
		name := strconv.Itoa(i + 1)
		at := model.Source{Location: model.Location{File: "main.tf", Line: i + 1}}
		graph.Resources = append(graph.Resources, &model.Resource{Address: "disk." + name, Name: name, Source: at})
	}
	verdicts, err := set.Judge(t.Context(), &Input{Project: &model.Project{Tool: model.OpenTofu, Path: "."}, Graph: graph})
	if err != nil || len(verdicts) != len(graph.Resources) {
		t.Fatalf("got %d verdicts on %d resources, and %v", len(verdicts), len(graph.Resources), err)
	}
	for _, verdict := range verdicts {
		if verdict.Message != strconv.Itoa(verdict.Location.Line) {
			t.Errorf("resource %s is placed on line %d", verdict.Message, verdict.Location.Line)
		}
	}
}

func TestARuleGetsAFieldHoweverItReachesIt(t *testing.T) {
	// Each call doubles the work of following it.
	var doubling strings.Builder
	for i := range 40 {
		fmt.Fprintf(&doubling, "f%d(x) := [f%d(x), f%[2]d(x)]\n", i, i+1)
	}
	for name, c := range map[string]struct{ imports, condition string }{
		"directly":                  {"", `input.resources[_].inputs.size == 77`},
		"in a step":                 {"", `some step in input.steps; step.before.inputs.size == 77`},
		"an alias of the input":     {"import input.resources as all", `all[0].inputs.size == 77`},
		"an alias of a library":     {"import data.lib.iac as x", `x.resources["disk.a"].inputs.size == 77`},
		"a library, not imported":   {"", `data.lib.iac.managed[0].inputs.size == 77`},
		"all the libraries":         {"import data.lib", `some name in ["iac"]; lib[name].managed[0].inputs.size == 77`},
		"a library's function":      {"import data.lib.iac", `iac.setting(input.resources[0], "size") == 77`},
		"the team's function":       {"import data.team.shared", `shared.size(input.resources[0]) == 77`},
		"a computed key":            {"", `key := concat("", ["in", "puts"]); input.resources[0][key].size == 77`},
		"any key":                   {"", `some k, field; input[k][_][field].size == 77`},
		"walk":                      {"", `walk(input, [_, 77])`},
		"walk of a subject":         {"", `some r in input.resources; walk(r, [_, value]); value == 77`},
		"object.get":                {"", `object.get(input.resources[0], "inputs", {}).size == 77`},
		"object.get of a path":      {"", `object.get(input, ["resources", 0, "inputs", "size"], 0) == 77`},
		"object.get, computed":      {"", `object.get(input.resources[0], split("inputs.size", "."), 0) == 77`},
		"object.get's default":      {"", `object.get({}, "x", input.resources[0]).inputs.size == 77`},
		"a built-in function":       {"", `contains(json.marshal(input.resources), "77")`},
		"a template":                {"", `contains($"{input.resources[0]}", "77")`},
		"a pattern":                 {"", `[_, r] := [1, input.resources[0]]; r.inputs.size == 77`},
		"a pattern on both sides":   {"", `[a, input.resources[0]] = [1, b]; a == 1; b.inputs.size == 77`},
		"an object's pattern":       {"", `{"r": r} := {"r": input.resources[0]}; r.inputs.size == 77`},
		"a set":                     {"all contains r if some r in input.resources", `some r; all[r]; r.inputs.size == 77`},
		"a rule with keys":          {"by[r.type].list[r.name] := r if some r in input.resources", `by.disk.list.a.inputs.size == 77`},
		"an else":                   {"pick(x) := 1 if { x == 1 } else := x", `pick(input.resources[0]).inputs.size == 77`},
		"a function of no argument": {"first() := input.resources[0]", `first().inputs.size == 77`},
		"a comprehension":           {"", `[{"r": r} | some r in input.resources][0].r.inputs.size == 77`},
		"every":                     {"", `every r in input.resources { r.inputs.size == 77 }`},
		"not":                       {"lacks(r) if not r.inputs", `not lacks(input.resources[0])`},
		"with":                      {"size := input.inputs.size", `r := input.resources[0]; size == 77 with input as r`},
		"count":                     {"", `count(input.resources[0]) > 10`},
		"past the limit of steps":   {doubling.String() + "f40(x) := x\nok if f0(input.none)\nok if input.resources[0].inputs.size == 77", `input.none; ok`},
	} {
		t.Run(name, func(t *testing.T) {
			set := compileCustom(t, c.imports, c.condition)
			if !set.rules[0].reads().mayReach("resources", anyKey, "inputs") && !set.rules[0].reads().mayReach("steps", anyKey, "before", "inputs") {
				t.Error("the rule is taken not to read inputs")
			}
			if name != "past the limit of steps" && len(judgeDisk(t, set)) != 1 {
				t.Error("the rule found nothing")
			}
		})
	}
}

func (s selection) has(name string) bool {
	return slices.ContainsFunc(s.fields, func(field resourceField) bool { return field.name == name })
}

func TestWordsAskForNothing(t *testing.T) {
	set := compileCustom(t, "import data.team.shared\n\n# Not inputs, nor data.lib.change.",
		`some r in input.resources; shared.name(r) != "r.inputs data.lib.iac"; count(input.resources) == 1`)
	if len(judgeDisk(t, set)) != 1 {
		t.Error("the rule found nothing")
	}
	if shown := set.readBy(set.rules); shown.has("inputs") || shown.common || !shown.has("name") {
		t.Errorf("it should read a resource's name and not its inputs, but reads %v", set.rules[0].reads())
	}
	if len(set.compiler.Modules) != 2 {
		t.Errorf("it needs no built-in library, but got %v", slices.Sorted(maps.Keys(set.compiler.Modules)))
	}
}

func TestALibraryBringsThoseThatItUses(t *testing.T) {
	set := compileCustom(t, "import data.lib.change", `change.fate.delete`)
	var got []string
	for name := range set.compiler.Modules {
		got = append(got, path.Base(name))
	}
	slices.Sort(got)
	if want := []string{"change.rego", "iac.rego", "rule.rego", "shared.rego"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// compileBuiltins gives the set one compiler with every rule.
func compileBuiltins(t *testing.T) (*Library, *Set) {
	t.Helper()
	library, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	all := func(Rule) bool { return true }
	set, err := library.Compile(all, allTools)
	if err != nil {
		t.Fatal(err)
	}
	set.compiler, err = library.compile(all, allTools)
	if err != nil {
		t.Fatal(err)
	}
	return library, set
}

func TestTheRulesOfOneToolNeedNoOtherToolsFile(t *testing.T) {
	library, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range allTools {
		compiler, err := library.compile(func(Rule) bool { return true }, []model.Tool{tool})
		if err != nil {
			t.Fatalf("%s: %v", tool, err)
		}
		if len(compiler.Modules) == len(library.files) {
			t.Errorf("%s leaves out no file", tool)
		}
		for _, err := range opaTypeErrors(library, &Set{compiler: compiler}) {
			t.Errorf("%s: %v", tool, err)
		}
	}
}

func TestARuleWaitsForWhatItNeeds(t *testing.T) {
	_, set := compileBuiltins(t)
	secret := model.Values{Secrets: []model.Secret{{}}}
	for _, c := range []struct {
		rule  string
		graph model.Graph
	}{
		{"invalid-config", model.Graph{Facts: []*model.Fact{{}}}},
		{"unlocked-state", model.Graph{Declarations: []*model.Declaration{{Kind: "backend"}}}},
		{"fixed-name", model.Graph{Resources: []*model.Resource{{Lifecycle: model.Lifecycle{CreateFirst: true}}}}},
		{"secret-in-repo", model.Graph{Declarations: []*model.Declaration{{Values: secret}}}},
		{"unmarked-secret", model.Graph{Resources: []*model.Resource{{Values: secret}}}},
		{"unencrypted-state", model.Graph{Resources: []*model.Resource{{Details: map[string]any{"generates_secret": true}}}}},
	} {
		runs := func(graph *model.Graph) bool {
			selected := set.selected(ProjectScope, &Input{Project: &model.Project{Tool: model.OpenTofu}, Graph: graph})
			return slices.ContainsFunc(selected, func(rule Rule) bool { return rule.ID == c.rule })
		}
		if plain := (&model.Graph{Resources: []*model.Resource{{}}}); !runs(&c.graph) || runs(plain) {
			t.Errorf("%s runs with what it needs: %t, and without: %t", c.rule, runs(&c.graph), runs(plain))
		}
	}
}

func TestTheRuleOnRenamesWaitsForOne(t *testing.T) {
	_, set := compileBuiltins(t)
	for successor, want := range map[string]bool{"": false, "a.b": true} {
		input := &Input{Project: &model.Project{Tool: model.OpenTofu}, Graph: &model.Graph{}, Steps: []*model.Step{{Successor: successor}}}
		if got := slices.ContainsFunc(set.selected(ProjectScope, input), func(rule Rule) bool { return rule.ID == "rename-recreates" }); got != want {
			t.Errorf("with the successor %q, it runs: %t", successor, got)
		}
	}
}

func TestWhatBuiltinRulesRead(t *testing.T) {
	_, set := compileBuiltins(t)
	for _, rule := range set.rules {
		if rule.Scope != ProjectScope {
			continue
		}
		shown := set.readBy([]Rule{rule})
		if shown.has("inputs") {
			t.Errorf("%s reads the inputs of resources, which slows every large project down", rule.ID)
		}
		if shown.aliases {
			t.Errorf("%s reads the aliases of resources, which differ for each and so share no term", rule.ID)
		}
		for _, field := range commonFields {
			if shown.has(field) {
				t.Errorf("%s reads the field %s of resources, which needs every type's schema", rule.ID, field)
			}
		}
		if readsChange := rule.reads().mayReach("steps") || rule.reads().mayReach("facts", "xrd_change", anyKey, "change"); readsChange != rule.NeedsBase {
			t.Errorf("%s has needs_base: %v, but that it reads a change is %v", rule.ID, rule.NeedsBase, readsChange)
		}
	}
}

func TestTheSkippedStagesChangeNoBuiltinRule(t *testing.T) {
	library, set := compileBuiltins(t)
	modules := map[string]*ast.Module{}
	for name := range set.compiler.Modules {
		modules[name], _ = library.files[name].whole()
	}
	whole := library.newCompiler()
	whole.Compile(modules)
	if whole.Failed() {
		t.Fatal(whole.Errors)
	}
	for name, module := range whole.Modules {
		if !module.Equal(set.compiler.Modules[name]) {
			t.Errorf("%s compiles to something else without the checking stages", name)
		}
	}
}
