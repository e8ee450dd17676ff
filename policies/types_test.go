package policies

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

func decodeJSON(t *testing.T, text []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// publishedSchema reads a part of a schema, with the references in it replaced by what they refer to.
func publishedSchema(t *testing.T, file, pointer string) object {
	t.Helper()
	text, err := os.ReadFile("../schemas/json/" + file)
	if err != nil {
		t.Fatal(err)
	}
	var inline func(value any) any
	inline = func(value any) any {
		switch value := value.(type) {
		case []any:
			for i, item := range value {
				value[i] = inline(item)
			}
		case object:
			if ref, isRef := value["$ref"].(string); isRef {
				other, part, _ := strings.Cut(ref, "#")
				if other == "" {
					other = file
				}
				return publishedSchema(t, other, part)
			}
			delete(value, "$schema")
			delete(value, "$defs")
			for key, item := range value {
				value[key] = inline(item)
			}
			// The published schema leaves a catalog entry open.
			if value["catalog"] != nil {
				entry, _ := json.Marshal(catalog.Entry{})
				value["catalog"] = schemaOf(decodeJSON(t, entry), nil)
			}
		}
		return value
	}
	part, _ := model.ParsePath(strings.ReplaceAll(strings.TrimPrefix(pointer, "/"), "/", ".")).In(decodeJSON(t, text))
	return inline(part).(object)
}

// schemaOf describes a sample, in which a resource's fields have their published schemas.
func schemaOf(sample any, resource object) object {
	switch sample := sample.(type) {
	case string:
		return object{"type": "string"}
	case bool:
		return object{"type": "boolean"}
	case []any:
		if len(sample) > 0 {
			return object{"type": "array", "items": schemaOf(sample[0], resource)}
		}
	case object:
		properties := object{}
		for key, value := range sample {
			properties[key] = schemaOf(value, resource)
			if sample["lifecycle"] != nil {
				properties[key] = fieldsOf(resource)[key]
			}
		}
		return object{"type": "object", "additionalProperties": false, "properties": properties}
	}
	return object{}
}

func fieldsOf(schema object) object {
	fields, _ := schema["properties"].(object)
	return fields
}

// inputSchemas returns the schema of each scope's input. Only a project's is published, so the others
// describe what a rule that prints its input is given.
func inputSchemas(t *testing.T) map[Scope]object {
	t.Helper()
	printer := func(scope Scope, ref string) *fstest.MapFile {
		return &fstest.MapFile{Data: fmt.Appendf(nil, "# METADATA\n# custom: {severity: info, scope: %s}\npackage print.%[1]s\n\n"+
			"findings contains {\"ref\": %s, \"message\": json.marshal(input)}\n", scope, ref)}
	}
	set := compileFolder(t, fstest.MapFS{
		"repository.rego": printer(RepositoryScope, "input.projects[0].ref"), "migration.rego": printer(MigrationScope, "input.to.ref"),
	})
	bucket := &model.Resource{Address: "aws_s3_bucket.a", Type: "aws_s3_bucket", Values: model.Values{Inputs: object{"bucket": "a"}}}
	input := &Input{Project: &model.Project{Tool: model.OpenTofu}, Graph: &model.Graph{Resources: []*model.Resource{bucket}}}
	pair := &model.Pair{From: bucket, To: bucket, Candidates: input.Graph.Resources, Differences: []model.Difference{{}}}
	resource := publishedSchema(t, "rego-input.schema.json", "/$defs/resource")
	printed := func(verdicts []Verdict, err error) object {
		if err != nil || len(verdicts) != 1 {
			t.Fatalf("got %v, %v", verdicts, err)
		}
		return schemaOf(decodeJSON(t, []byte(verdicts[0].Message)), resource)
	}
	project := publishedSchema(t, "rego-input.schema.json", "")
	migration := printed(set.JudgeMigration(t.Context(), input, input, []*model.Pair{pair}))
	// A pair may have no counterpart, which one sample cannot show.
	ofPair := fieldsOf(fieldsOf(migration)["pairs"].(object)["items"].(object))
	ofPair["to"] = object{"anyOf": []any{ofPair["to"], object{"type": "null"}}}
	return map[Scope]object{
		ProjectScope: project, CommentScope: project, MigrationScope: migration,
		RepositoryScope: printed(set.JudgeRepository(t.Context(), []*Input{input})),
	}
}

// allows reports whether a value of a schema can have a field.
func allows(schema object, path []string) bool {
	if len(path) == 0 {
		return true
	}
	if branches, isUnion := schema["anyOf"].([]any); isUnion {
		return slices.ContainsFunc(branches, func(branch any) bool { return allows(branch.(object), path) })
	}
	if items, isList := schema["items"].(object); isList {
		return path[0] == anyKey && allows(items, path[1:])
	}
	for name, field := range fieldsOf(schema) {
		if sameKey(name, path[0]) && allows(field.(object), path[1:]) {
			return true
		}
	}
	isScalar := slices.Contains([]any{"string", "boolean", "integer", "null"}, any(fmt.Sprint(schema["type"])))
	return !isScalar && schema["additionalProperties"] != false
}

// typeErrors runs OPA's type checker on a set. That takes a function's arguments for any type, so
// each key that a rule reads is also looked up in the schema.
func typeErrors(t *testing.T, library *Library, set *Set, schemas map[Scope]object) []string {
	t.Helper()
	fields := object{}
	for _, schema := range schemas {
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
	var errs []string
	for _, err := range compiler.Errors {
		errs = append(errs, err.Error())
	}
	// A function may serve several kinds of subject, so a key needs to exist in only one.
	exists := map[*ast.Term]bool{}
	for _, rule := range set.rules {
		for _, read := range rule.reads {
			if read.key != nil && read.path[len(read.path)-1] != anyKey {
				exists[read.key] = exists[read.key] || allows(schemas[rule.Scope], read.path) || rule.InMigration() && allows(schemas[MigrationScope], read.path)
			}
		}
	}
	for key, found := range exists {
		if !found {
			errs = append(errs, fmt.Sprintf("%s: the input has no field %s here", key.Location, key))
		}
	}
	return errs
}

func TestBuiltinRulesFitTheInputsSchema(t *testing.T) {
	library, set := compileBuiltins(t)
	for _, err := range typeErrors(t, library, set, inputSchemas(t)) {
		t.Error(err)
	}
}

func TestAMisspeltFieldFailsTheTypeCheck(t *testing.T) {
	schemas := inputSchemas(t)
	for _, c := range []struct{ scope, condition, right, wrong, want string }{
		{"project", "input.project.%s", "reusable", "reuseable", "undefined ref"},
		{"project", "input.facts.%s", "xr_violation", "xr_violations", "undefined ref"},
		{"project", "some fact in input.facts.xr_violation; fact.%s", "nearest", "nearst", "nearst"},
		{"project", "some r in data.lib.iac.managed; r.catalog.%s", "holds_data", "hold_data", "hold_data"},
		{"project", "some fact in input.facts.unready; same(fact).%s", "reason", "raeson", `no field "raeson"`},
		{"project", `object.get(input.steps[0].before, ["lifecycle", %q], 0)`, "protect", "protected", `no field "protected"`},
		{"project", "input.project.reusable == %s", "true", `"true"`, "match error"},
		{"project", "input.%s", "resources", "pairs", `no field "pairs"`},
		{"repository", "input.projects[0].resources[0].%s", "physical", "inputs", "inputs"},
		{"migration", "input.pairs[0].differences[0].%s", "forces", "force", "force"},
	} {
		check := func(word string) string {
			files := fstest.MapFS{"rule.rego": {Data: fmt.Appendf(nil,
				"# METADATA\n# custom: {severity: info, scope: %s}\npackage team.rule\n\nsame(x) := x\n\nfindings contains 1 if { %s }\n",
				c.scope, fmt.Sprintf(c.condition, word))}}
			library, err := Load(Folder{Name: "team", Files: files})
			if err != nil {
				t.Fatal(err)
			}
			return strings.Join(typeErrors(t, library, compileFolder(t, files), schemas), "\n")
		}
		if got := check(c.right); got != "" {
			t.Errorf("%s is refused: %s", c.right, got)
		}
		if got := check(c.wrong); !strings.Contains(got, c.want) {
			t.Errorf("%s gives %q, want %q", c.wrong, got, c.want)
		}
	}
}
