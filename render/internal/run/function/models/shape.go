package models

import (
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A Shape is the part of a schema that matters to one program. Nil stands for any value.
type Shape struct {
	Type    string `json:"type,omitempty"`
	Format  string `json:"format,omitempty"`
	Default any    `json:"default,omitzero"`
	// Fields are an object's. Open says that it may have others.
	Fields map[string]*Shape `json:"fields,omitempty"`
	Open   bool              `json:"open,omitzero"`
	Items  *Shape            `json:"items,omitempty"`
	Values *Shape            `json:"values,omitempty"`
}

// A vocabulary holds the letters of each word in a program.
type vocabulary map[string]bool

func vocabularyOf(texts []string) vocabulary {
	words := vocabulary{}
	for _, text := range texts {
		for _, found := range word().FindAllString(text, -1) {
			words[letters(found)] = true
		}
	}
	return words
}

// openShape returns that of an object which has some fields of any type, and may have others.
func openShape(fields ...string) *Shape {
	shape := &Shape{Open: true, Fields: map[string]*Shape{}}
	for _, name := range fields {
		shape.Fields[name] = &Shape{}
	}
	return shape
}

// withIdentity puts the fields of every object in place of what a definition says of them, as the generators do.
func withIdentity(shape *Shape, apiVersion, kind string) *Shape {
	shape.Fields["apiVersion"] = &Shape{Default: apiVersion}
	shape.Fields["kind"] = &Shape{Default: kind}
	shape.Fields["metadata"] = &Shape{}
	return shape
}

// shapeOfKind falls back on what every managed resource has.
func (v vocabulary) shapeOfKind(kinds Kinds, apiVersion, kind string) *Shape {
	if t := kinds.Type(apiVersion, kind); t != nil && t.Schema() != nil {
		return v.shapeOf(t.Schema())
	}
	shape := openShape("spec", "status")
	if !schemas.LooksManaged(map[string]any{"apiVersion": apiVersion, "kind": kind}) {
		return shape
	}
	spec := openShape("forProvider", "providerConfigRef", "writeConnectionSecretToRef")
	spec.Fields["managementPolicies"] = &Shape{Default: []any{"*"}}
	if schemas.ScopeOf(apiVersion, kind) == schemas.Cluster {
		spec.Fields["deletionPolicy"] = &Shape{Default: "Delete"}
	}
	shape.Fields["spec"] = spec
	return shape
}

// shapeOf says nothing of a field that has no default and that the program does not name. A provider's
// kind has hundreds of those, and the shapes are part of every run.
func (v vocabulary) shapeOf(schema *schemas.Schema) *Shape {
	if schema == nil {
		return nil
	}
	shape := &Shape{
		Type: schema.Type, Format: schema.Format, Default: schema.Default, Open: schema.Open || schema.Embedded,
		Fields: map[string]*Shape{}, Items: v.shapeOf(schema.Items), Values: v.shapeOf(schema.Values),
	}
	for name, property := range schema.Properties {
		shape.Fields[name] = nil
		if field := v.shapeOf(property); v[letters(name)] || field.hasDefaults(v) {
			shape.Fields[name] = field
		}
	}
	return shape
}

// hasDefaults leaves out the policies of references, which are most of a provider's, unless the program has some.
func (s *Shape) hasDefaults(v vocabulary) bool {
	if s == nil {
		return false
	}
	for name, field := range s.Fields {
		if (name != "policy" || v[name]) && field.hasDefaults(v) {
			return true
		}
	}
	return s.Default != nil || s.Items.hasDefaults(v) || s.Values.hasDefaults(v)
}
