package synthetic

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A variation gives one field another value.
type variation struct {
	path        model.Path
	value       any
	description string
}

// variations lists those of a field and of all under it.
func (g *generator) variations(path model.Path, schema *schemas.Schema) []variation {
	if len(path) > maxDepth || !g.Reads.Touches(path) {
		return nil
	}
	values := schema.Enum
	if len(values) == 0 && schema.Type == "boolean" {
		values = []any{true, false}
	}
	if len(values) == 0 && g.Thorough {
		values = g.openValues(path, schema)
	}
	var all []variation
	for _, value := range values {
		all = append(all, variation{path, value, fmt.Sprintf("%s: %v", path, value)})
	}
	if schema.Items != nil {
		for _, length := range []int{0, 1, many} {
			all = append(all, variation{path, g.list(path, schema, length, false), fmt.Sprintf("a list of %d in %s", length, path)})
		}
		all = append(all, g.variations(path.Child(0), schema.Items)...)
	}
	if schema.Values != nil {
		pair := function.Object{"key": g.build(path.Child("key"), schema.Values, false), "other": g.build(path.Child("other", 1), schema.Values, false)}
		all = append(all, variation{path, pair, "two keys in " + path.String()})
	}
	for i, branch := range slices.Concat(schema.OneOf, schema.AnyOf) {
		if len(branch.Required) > 0 && i > 0 {
			all = append(all, variation{path, g.branch(path, schema, branch, false), fmt.Sprintf("%s in %s", strings.Join(branch.Required, " and "), path)})
		}
	}
	for _, name := range schema.Fields() {
		field := schema.Properties[name]
		// An object can be there without the optional fields in it.
		if len(field.Properties) > 0 && g.Reads.Touches(path.Child(name)) {
			all = append(all, variation{path.Child(name), g.build(path.Child(name), field, false), "only the required fields in " + path.Child(name).String()})
		}
		all = append(all, g.variations(path.Child(name), field)...)
	}
	return all
}

// openValues returns values on both sides of what a Composition may compare a string or a number with.
func (g *generator) openValues(path model.Path, schema *schemas.Schema) []any {
	var values []any
	for _, read := range g.Reads.Composite {
		for _, choice := range read.Choices {
			if _, isText := choice.(string); isText && len(read.Path) == len(path) && static.Overlap(read.Path, path) && !slices.Contains(values, choice) {
				values = append(values, choice)
			}
		}
	}
	switch {
	case schema.Type == "integer", schema.Type == "number":
		values = []any{int64(0), int64(1), int64(3), int64(10)}
		for _, bound := range []*float64{schema.Minimum, schema.Maximum} {
			if bound != nil && math.Abs(*bound) <= maxItems {
				values = append(values, int64(*bound))
			}
		}
	case len(values) > 0:
		values = append(values, "other")
	}
	return values
}

// vary returns a value, which lies at a path, with a variation and with the parents that it needs.
func (g *generator) vary(value any, at model.Path, schema *schemas.Schema, v variation) any {
	if len(at) == len(v.path) {
		return v.value
	}
	if key, isKey := v.path[len(at)].(string); isKey {
		object, ok := value.(function.Object)
		if !ok {
			object, _ = g.build(at, schema, false).(function.Object)
		}
		return function.With(object, key, g.vary(object[key], at.Child(key), schema.Properties[key], v))
	}
	list, _ := value.([]any)
	list = slices.Clone(list)
	if len(list) == 0 {
		list = g.list(at, schema, 1, false)
	}
	list[0] = g.vary(list[0], at.Child(0), schema.Items, v)
	return list
}
