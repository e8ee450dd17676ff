package synthetic

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// maxItems bounds the lists that an XRD can demand.
const maxItems = 32

// build returns a value for a field, with all the fields under it or with the required ones.
func (g *generator) build(path model.Path, schema *schemas.Schema, all bool) any {
	switch {
	case schema.Default != nil && len(schema.Properties) == 0:
		return schema.Default
	case len(schema.Enum) > 0:
		return schema.Enum[position(path)%len(schema.Enum)]
	case schema.Type == "boolean":
		return all
	case schema.Type == "integer", schema.Type == "number", schema.IntOrString:
		return g.number(path, schema)
	case schema.Type == "string":
		return g.text(path, schema)
	case schema.Items != nil:
		length := 1
		if schema.MinItems != nil {
			length = int(min(max(*schema.MinItems, 1), maxItems))
		}
		return g.list(path, schema, length, all)
	}
	return g.object(path, schema, all && len(path) < maxDepth)
}

func (g *generator) list(path model.Path, schema *schemas.Schema, length int, all bool) []any {
	// The schema cannot say that a list must have the items which a patch or an index picks.
	if length > 0 {
		length = max(length, g.lengthRead(path))
	}
	list := make([]any, length)
	for i := range list {
		list[i] = g.build(path.Child(i), schema.Items, all)
	}
	return list
}

func (g *generator) lengthRead(path model.Path) int {
	length := 0
	for _, read := range g.Reads.Composite {
		if len(read.Path) > len(path) && read.Path.HasPrefix(path) {
			if index, ok := read.Path[len(path)].(int); ok && index < maxItems {
				length = max(length, index+1)
			}
		}
	}
	return length
}

func (g *generator) object(path model.Path, schema *schemas.Schema, all bool) function.Object {
	g.free.objects = g.free.objects || schema.Open && len(schema.Properties) == 0
	chosen := &schemas.Schema{}
	if branches := slices.Concat(schema.OneOf, schema.AnyOf); len(branches) > 0 {
		chosen = branches[0]
	}
	return g.branch(path, schema, chosen, all)
}

// branch returns an object that takes one branch of its oneOf or anyOf.
func (g *generator) branch(path model.Path, schema, chosen *schemas.Schema, all bool) function.Object {
	object := function.Object{}
	for _, name := range schema.Fields() {
		field := schema.Properties[name]
		required := slices.Contains(schema.Required, name) || slices.Contains(chosen.Required, name)
		rival := slices.ContainsFunc(schema.OneOf, func(other *schemas.Schema) bool { return slices.Contains(other.Required, name) })
		switch narrowed := chosen.Properties[name]; {
		case narrowed != nil && len(narrowed.Enum) > 0:
			object[name] = narrowed.Enum[0]
		case all && (required || !rival), required && field.Default == nil:
			object[name] = g.build(path.Child(name), field, all)
		}
	}
	if schema.Values != nil && (all || schema.MinProperties != nil) {
		object["key"] = g.build(path.Child("key"), schema.Values, all)
	}
	return object
}

// position returns the sum of a path's indexes, which tells the items of a list apart.
func position(path model.Path) int {
	sum := 0
	for _, step := range path {
		index, _ := step.(int)
		sum += index
	}
	return sum
}
