package model

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "have TestFactSchema rewrite the schema")

func TestFactFields(t *testing.T) {
	shared := []string{"hunter2", "db"}
	fact := &Fact{Data: &Deadlock{
		Simulated: Simulated{Composition: new("app"), XR: "App/hunter2"},
		Reason:    "cycle", Cycle: shared, ReportsReady: new(false), Nearest: new("hunter2"),
	}}
	fact.Redact(strings.NewReplacer("hunter2", "(secret)").Replace)
	want := map[string]any{
		"composition": "app", "resource": "", "xr": "App/(secret)", "made_up": false,
		"reason": "cycle", "cycle": []string{"(secret)", "db"}, "reports_ready": false, "nearest": "(secret)",
	}
	if diff := cmp.Diff(want, fact.Fields()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if shared[0] != "hunter2" {
		t.Error("Redact changed a list that the fact only shares")
	}
}

// TestFactSchema derives the JSON Schema of input.facts from the structs in facts_*.go.
func TestFactSchema(t *testing.T) {
	const file = "../../schemas/json/rego-facts.schema.json"
	source := parseFacts(t)
	kinds := schema{}
	for kind, name := range source.kinds {
		properties := schema{
			"ref": schema{"type": "string"}, "address": schema{"type": "string"},
			"file": schema{"type": "string"}, "line": schema{"type": "integer", "minimum": 0},
		}
		required := append([]string{"ref", "address", "file", "line"}, source.addFields(t, properties, name)...)
		kinds[kind] = schema{
			"description": describe(source.comments[name], name, "Each"), "type": "array",
			"items": schema{"type": "object", "required": required, "additionalProperties": false, "properties": properties},
		}
	}
	var want strings.Builder
	encoder := json.NewEncoder(&want)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(schema{
		"$schema": "https://json-schema.org/draft/2020-12/schema", "$comment": "Generated from internal/model by TestFactSchema.",
		"title": "The facts in a rule's input, by kind", "description": "A kind without facts is absent.",
		"type": "object", "additionalProperties": false, "properties": kinds,
	})
	if err == nil && *update {
		err = os.WriteFile(file, []byte(want.String()), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.String(), string(got)); diff != "" {
		t.Errorf("the schema is out of date; run this test with -update (-want +got):\n%s", diff)
	}
}

type schema = map[string]any

// factSource is read from the source, since reflection sees neither comments nor a package's types.
type factSource struct {
	structs  map[string]*ast.StructType
	comments map[string]*ast.CommentGroup
	// kinds holds the name of each kind's struct.
	kinds map[string]string
}

func parseFacts(t *testing.T) factSource {
	t.Helper()
	source := factSource{map[string]*ast.StructType{}, map[string]*ast.CommentGroup{}, map[string]string{}}
	names, _ := filepath.Glob("*.go")
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			source.add(t, declaration)
		}
	}
	return source
}

func (s factSource) add(t *testing.T, declaration ast.Decl) {
	t.Helper()
	switch declaration := declaration.(type) {
	case *ast.GenDecl:
		if spec, isType := declaration.Specs[0].(*ast.TypeSpec); isType {
			s.structs[spec.Name.Name], _ = spec.Type.(*ast.StructType)
			s.comments[spec.Name.Name] = declaration.Doc
		}
	case *ast.FuncDecl:
		if declaration.Name.Name != "FactKind" {
			return
		}
		kind := strings.Trim(types.ExprString(declaration.Body.List[0].(*ast.ReturnStmt).Results[0]), `"`)
		name, isPointer := strings.CutPrefix(types.ExprString(declaration.Recv.List[0].Type), "*")
		if !isPointer || s.kinds[kind] != "" {
			t.Errorf("%s needs a kind of its own, and a pointer as the receiver of FactKind", name)
		}
		s.kinds[kind] = name
	}
}

// addFields adds the fields of a struct to a schema's properties, and returns those that are always there.
func (s factSource) addFields(t *testing.T, properties schema, name string) (required []string) {
	t.Helper()
	jsonTypes := map[string]string{"string": "string", "Evidence": "string", "bool": "boolean", "int": "integer", "[]string": "array"}
	for _, field := range s.structs[name].Fields.List {
		goType, isPointer := strings.CutPrefix(types.ExprString(field.Type), "*")
		if field.Names == nil {
			required = append(required, s.addFields(t, properties, goType)...)
			continue
		}
		if field.Tag == nil || jsonTypes[goType] == "" {
			t.Fatalf("%s.%s needs a json tag, and a type that FactData allows", name, field.Names[0])
		}
		key, optional := strings.CutSuffix(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",omitzero")
		if properties[key] != nil || isPointer && !optional {
			t.Errorf("%s.%s needs a json name of its own, and omitzero if it is a pointer", name, field.Names[0])
		}
		property := schema{"type": jsonTypes[goType]}
		if goType == "[]string" {
			property["items"] = schema{"type": "string"}
		}
		if field.Doc != nil {
			property["description"] = describe(field.Doc, field.Names[0].Name, key)
		}
		properties[key] = property
		if !optional {
			required = append(required, key)
		}
	}
	return required
}

// describe returns a comment on one line, with another word for the Go name that it starts with.
func describe(comment *ast.CommentGroup, goName, word string) string {
	return strings.Replace(strings.Join(strings.Fields(comment.Text()), " "), goName, word, 1)
}
