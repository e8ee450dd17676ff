package provider

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// FieldAt implements model.Schema, for the nearest recorded version. The path may leave out the
// index of a block.
func (s *Schema) FieldAt(path model.Path) model.Field {
	if s == nil {
		return model.Field{}
	}
	f, inElement := s.nearest(), true
	for len(path) > 0 && f != nil && f.Form != record.Value {
		name, isName := path[0].(string)
		if isName && (inElement || f.Nesting != record.Map) {
			f, inElement = f.Child(name), false
		} else {
			inElement = true
		}
		path = path[1:]
	}
	if f == nil {
		return model.Field{}
	}
	field := model.Field{Kind: model.ObjectField, WriteOnly: f.Has(record.WriteOnly)}
	field.Computed = f.Has(record.Computed) && !inElement && len(path) == 0
	switch {
	case f.Form == record.Value:
		field.Kind = kindAt(f.Type(), len(path))
	case !inElement && f.Nesting == record.List:
		field.Kind = model.ListField
	case !inElement && f.Nesting == record.Set:
		field.Kind = model.SetField
	}
	return field
}

// kindAt returns the kind of the values that lie some levels deep in a type.
func kindAt(ty cty.Type, depth int) model.FieldKind {
	switch {
	case ty == cty.DynamicPseudoType:
		return model.DynamicField
	case depth > 0 && ty.IsCollectionType():
		return kindAt(ty.ElementType(), depth-1)
	case depth > 0:
		return model.UndeclaredField
	case ty == cty.String:
		return model.StringField
	case ty == cty.Number:
		return model.NumberField
	case ty == cty.Bool:
		return model.BoolField
	case ty.IsSetType():
		return model.SetField
	case ty.IsListType() || ty.IsTupleType():
		return model.ListField
	}
	return model.ObjectField
}
