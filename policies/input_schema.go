package policies

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
	published "github.com/iac-advisor/iac-advisor/schemas/json"
)

// inputSchemas has the JSON Schema of each scope's input. Only a project's is published, so the
// others describe a sample.
var inputSchemas = sync.OnceValue(func() map[Scope]object {
	project := publishedSchema("rego-input.schema.json", "")
	resource := publishedSchema("rego-input.schema.json", "/$defs/resource")
	sampled := func(build func(*document) object) object {
		doc := newDocument(everything())
		return schemaOf(plain(doc.of(build(doc))), resource)
	}
	bucket := &model.Resource{Address: "aws_s3_bucket.a", Type: "aws_s3_bucket", Values: model.Values{Inputs: object{"bucket": "a"}}}
	input := &Input{Project: &model.Project{Tool: model.OpenTofu}, Graph: &model.Graph{Resources: []*model.Resource{bucket}}}
	input.Graph.Facts = []*model.Fact{{Data: &model.SharedResource{}}}
	pair := &model.Pair{From: bucket, To: bucket, Candidates: input.Graph.Resources, Differences: []model.Difference{{}}}
	migration := sampled(func(doc *document) object {
		return doc.migration(input, input, []*model.Pair{pair}, []model.Obstacle{{}})
	})
	// A pair may have no counterpart, which one sample cannot show.
	ofPair := fieldsOf(fieldsOf(migration)["pairs"].(object)["items"].(object))
	ofPair["to"] = object{"anyOf": []any{ofPair["to"], object{"type": "null"}}}
	return map[Scope]object{
		ProjectScope: project, CommentScope: project, MigrationScope: migration,
		RepositoryScope: sampled(func(doc *document) object { return doc.repository([]*Input{input}) }),
	}
})

// plain returns a term of a document as the JSON that it was made of.
func plain(term *ast.Term) any {
	value, _ := ast.JSON(term.Value)
	return value
}

// publishedSchema reads a part of a schema, with the references in it replaced by what they refer to.
func publishedSchema(file, pointer string) object {
	var whole any
	text, _ := published.RegoInput.ReadFile(file)
	_ = json.Unmarshal(text, &whole)
	part, _ := model.ParsePath(strings.ReplaceAll(strings.TrimPrefix(pointer, "/"), "/", ".")).In(whole)
	return withoutReferences(file, part).(object)
}

func withoutReferences(file string, schema any) any {
	switch schema := schema.(type) {
	case []any:
		for i, item := range schema {
			schema[i] = withoutReferences(file, item)
		}
	case object:
		if ref, isRef := schema["$ref"].(string); isRef {
			other, pointer, _ := strings.Cut(ref, "#")
			return publishedSchema(cmp.Or(other, file), pointer)
		}
		delete(schema, "$schema")
		delete(schema, "$defs")
		for key, item := range schema {
			schema[key] = withoutReferences(file, item)
		}
		// The published schema leaves a catalog entry open.
		if schema["catalog"] != nil {
			entry := schemaOf(plain(newTerms().of(catalog.Entry{})), nil)
			schema["catalog"] = object{"anyOf": []any{entry, object{"type": "null"}}}
		}
	}
	return schema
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
			if sample["lifecycle"] != nil && fieldsOf(resource)[key] != nil {
				properties[key] = fieldsOf(resource)[key]
			}
		}
		return object{"type": "object", "additionalProperties": len(sample) == 0, "properties": properties}
	}
	return object{}
}

func fieldsOf(schema object) object {
	fields, _ := schema["properties"].(object)
	return fields
}

// typesOf returns nil for a schema that does not say.
func typesOf(schema object) []any {
	if name, isOne := schema["type"].(string); isOne {
		return []any{name}
	}
	names, _ := schema["type"].([]any)
	return names
}

// schemasAt returns the schemas that the value at a path may have. There are none if nothing can be there.
func schemasAt(schema object, path []string) (found []object) {
	if branches, isUnion := schema["anyOf"].([]any); isUnion {
		for _, branch := range branches {
			found = append(found, schemasAt(branch.(object), path)...)
		}
		return found
	}
	if len(path) == 0 {
		return []object{schema}
	}
	if items, isList := schema["items"].(object); isList {
		if path[0] != anyKey {
			return nil
		}
		return schemasAt(items, path[1:])
	}
	for name, field := range fieldsOf(schema) {
		if sameKey(name, path[0]) {
			found = append(found, schemasAt(field.(object), path[1:])...)
		}
	}
	isNamed := fieldsOf(schema)[path[0]] != nil
	if !isNamed && schema["additionalProperties"] != false && (mayBe(schema, "object") || mayBe(schema, "array")) {
		found = append(found, object{})
	}
	return found
}

func mayBe(schema object, kind string) bool {
	types := typesOf(schema)
	return schema["enum"] == nil && types == nil || slices.Contains(types, any(kind))
}
