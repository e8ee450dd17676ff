// Package schemas judges Kubernetes objects as the API server does, against XRDs, CRDs and the
// built-in kinds.
package schemas

import (
	"maps"
	"slices"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Schema says what a field may hold. It is shared, and must not be changed.
type Schema struct {
	// Type is "object", "array", "string", "integer", "number" or "boolean". It is empty for an
	// IntOrString, and may be for an Open field.
	Type        string
	IntOrString bool
	// Open says that fields beyond Properties are kept, whatever they hold.
	Open bool
	// Embedded marks a whole Kubernetes object, which has apiVersion, kind and metadata.
	Embedded bool

	Properties map[string]*Schema
	Required   []string
	// Values is the schema of a map's values, and Items that of a list's items.
	Values, Items *Schema

	Default any
	Enum    []any
	Format  string
	Pattern string

	Minimum, Maximum, MultipleOf       *float64
	ExclusiveMinimum, ExclusiveMaximum bool
	MinLength, MaxLength               *int64
	MinItems, MaxItems                 *int64
	MinProperties, MaxProperties       *int64

	// The schemas in these only narrow what the others allow, and have no types.
	AllOf, AnyOf, OneOf []*Schema
	Not                 *Schema

	// Rules are the CEL rules on this field.
	Rules []Rule
}

// A Rule is a CEL expression, with the message for an object that breaks it.
type Rule struct{ Expression, Message string }

// anything is the schema of what lies under an Open field.
var anything = &Schema{Open: true}

// At returns the schema at a path, in which "*" is any key or index. Where the path leaves the
// schema, it returns nil and the number of steps that were good. Under an Open field, and under a
// nil schema, every path is good and leads to an Open schema with no type.
func (s *Schema) At(path model.Path) (*Schema, int) {
	if s == nil {
		return anything, len(path)
	}
	for i, step := range path {
		s = s.child(step)
		if s == nil {
			return nil, i
		}
	}
	return s, len(path)
}

func (s *Schema) child(step any) *Schema {
	key, isKey := step.(string)
	switch {
	case s.Items != nil && (!isKey || key == "*"):
		return s.Items
	case !isKey && s.Type != "":
		return nil
	case s.Embedded && key == "metadata":
		return anything
	case s.Properties[key] != nil:
		return s.Properties[key]
	case s.Values != nil:
		return s.Values
	case s.Embedded && (key == "apiVersion" || key == "kind"):
		return &Schema{Type: "string"}
	case s.Open, key == "*" && s.Type == "object":
		return anything
	}
	return nil
}

// Fields lists the names of Properties in order.
func (s *Schema) Fields() []string { return slices.Sorted(maps.Keys(s.Properties)) }

func fromStructural(from *structural.Structural) *Schema {
	if from == nil {
		return nil
	}
	s := &Schema{
		Type: from.Type, IntOrString: from.XIntOrString,
		Open: from.XPreserveUnknownFields, Embedded: from.XEmbeddedResource,
		Items: fromStructural(from.Items), Default: from.Default.Object,
	}
	if additional := from.AdditionalProperties; additional != nil {
		s.Values = fromStructural(additional.Structural)
		if s.Values == nil && additional.Bool {
			s.Values = anything
		}
	}
	if len(from.Properties) > 0 {
		s.Properties = make(map[string]*Schema, len(from.Properties))
	}
	for name, property := range from.Properties {
		s.Properties[name] = fromStructural(&property)
	}
	for _, rule := range from.XValidations {
		s.Rules = append(s.Rules, Rule{Expression: rule.Rule, Message: rule.Message})
	}
	if from.ValueValidation != nil {
		s.setLimits(from.ValueValidation)
	}
	return s
}

func (s *Schema) setLimits(from *structural.ValueValidation) {
	s.Required = from.Required
	s.Format = from.Format
	s.Pattern = from.Pattern
	s.Minimum, s.Maximum, s.MultipleOf = from.Minimum, from.Maximum, from.MultipleOf
	s.ExclusiveMinimum, s.ExclusiveMaximum = from.ExclusiveMinimum, from.ExclusiveMaximum
	s.MinLength, s.MaxLength = from.MinLength, from.MaxLength
	s.MinItems, s.MaxItems = from.MinItems, from.MaxItems
	s.MinProperties, s.MaxProperties = from.MinProperties, from.MaxProperties
	for _, value := range from.Enum {
		s.Enum = append(s.Enum, value.Object)
	}
	s.AllOf, s.AnyOf, s.OneOf = fromBranches(from.AllOf), fromBranches(from.AnyOf), fromBranches(from.OneOf)
	s.Not = fromBranch(from.Not)
}

func fromBranches(from []structural.NestedValueValidation) []*Schema {
	var branches []*Schema
	for i := range from {
		branches = append(branches, fromBranch(&from[i]))
	}
	return branches
}

func fromBranch(from *structural.NestedValueValidation) *Schema {
	if from == nil {
		return nil
	}
	s := &Schema{Items: fromBranch(from.Items)}
	s.setLimits(&from.ValueValidation)
	if len(from.Properties) > 0 {
		s.Properties = make(map[string]*Schema, len(from.Properties))
	}
	for name, property := range from.Properties {
		s.Properties[name] = fromBranch(&property)
	}
	return s
}
