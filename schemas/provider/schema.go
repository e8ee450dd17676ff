package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// A Schema describes a type, or a provider's own block. It is safe for concurrent use.
type Schema struct {
	provider *Provider
	key      record.Key
	// versions has the type in each recorded version, and nil for those that lack it.
	versions []*record.Field
}

func (s *Schema) in(version int) *record.Field {
	if version == none || s.versions == nil {
		return nil
	}
	return s.versions[version]
}

// nearest returns the type in the recorded version that is most like the one in use.
func (s *Schema) nearest() *record.Field {
	for _, side := range s.provider.sides() {
		if root := s.in(side); root != nil {
			return root
		}
	}
	return nil
}

// subject names the type in a message.
func (s *Schema) subject() string {
	switch s.key.Kind {
	case record.Configuration:
		return "the " + s.provider.name + " provider"
	case record.Resource:
		return s.key.Name
	}
	return s.key.Kind + "." + s.key.Name
}

// A Field describes an attribute or a nested block.
type Field struct {
	// Type is that of the whole field, so it tells a list of blocks from a set of them and from a single one.
	Type cty.Type
	// Block is false for an attribute, even one that may be written as blocks.
	Block bool
	// MaxItems is 0 if there is no known limit.
	MaxItems int
	// Names are the fields of a block, or of the objects in an attribute.
	Names []string
	// Enum has the values of a field that takes only certain ones. One with spaces may be cut into words.
	Enum []string

	Required, Optional, Computed, Sensitive, WriteOnly bool
}

// Field returns the field that the keys lead to, in the nearest recorded version that has it. The
// keys have no indexes. Without keys it describes the type itself.
func (s *Schema) Field(keys ...string) (Field, bool) {
	if s == nil {
		return Field{}, false
	}
	for _, side := range s.provider.sides() {
		f := s.in(side)
		for _, key := range keys {
			if f != nil {
				f = f.Child(key)
			}
		}
		if f != nil {
			return describe(f), true
		}
	}
	return Field{}, false
}

func describe(f *record.Field) Field {
	field := Field{
		Type: f.Type(), Block: f.Form == record.Block, MaxItems: f.MaxItems,
		Required: f.Has(record.Required) || f.MinItems > 0, Optional: f.Has(record.Optional), Computed: f.Has(record.Computed),
		Sensitive: f.Has(record.Sensitive), WriteOnly: f.Has(record.WriteOnly),
	}
	if f.Limits != nil {
		field.Enum = f.Limits.Enum
	}
	for _, child := range f.Fields {
		field.Names = append(field.Names, child.Name)
	}
	return field
}

// find returns the field at a path through values, or nil.
func find(f *record.Field, path model.Path) *record.Field {
	inMap := false
	for _, step := range path {
		name, isName := step.(string)
		if f != nil && isName && !inMap {
			f = f.Child(name)
			inMap = f != nil && f.Nesting == record.Map
		} else {
			inMap = false
		}
	}
	return f
}
