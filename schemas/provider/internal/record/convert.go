package record

import (
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// The kinds of entry. All but Function are the keywords of blocks.
const (
	Resource      = "resource"
	Data          = "data"
	Ephemeral     = "ephemeral"
	Configuration = "provider"
	Function      = "function"
)

// The fields of a Function, besides its parameters, which are named by their positions.
const (
	Variadic = "variadic"
	Returns  = "returns"
)

// A Key names an entry. The Configuration has no name.
type Key struct{ Kind, Name string }

func (k Key) String() string { return k.Kind + " " + k.Name }

// Convert returns the entries of a provider's schema.
func Convert(schema *tfjson.ProviderSchema) map[Key]*Field {
	entries := map[Key]*Field{}
	for kind, types := range map[string]map[string]*tfjson.Schema{
		Resource: schema.ResourceSchemas, Data: schema.DataSourceSchemas, Ephemeral: schema.EphemeralResourceSchemas,
		Configuration: {"": schema.ConfigSchema},
	} {
		for name, of := range types {
			if of != nil {
				entries[Key{kind, name}] = fromBlock("", of.Block)
			}
		}
	}
	for name, signature := range schema.Functions {
		if signature != nil {
			entries[Key{Function, name}] = fromFunction(signature)
		}
	}
	return entries
}

var nestings = map[tfjson.SchemaNestingMode]Nesting{
	tfjson.SchemaNestingModeList: List, tfjson.SchemaNestingModeSet: Set, tfjson.SchemaNestingModeMap: Map,
}

func fromBlock(name string, block *tfjson.SchemaBlock) *Field {
	f := &Field{Name: name, Form: Block}
	if block == nil {
		return f
	}
	if block.Deprecated {
		f.Flags = Deprecated
	}
	f.Fields = fromAttributes(block.Attributes)
	for name, nested := range block.NestedBlocks {
		if nested == nil {
			continue
		}
		child := fromBlock(name, nested.Block)
		child.Nesting, child.MinItems, child.MaxItems = nestings[nested.NestingMode], int(nested.MinItems), int(nested.MaxItems)
		f.Fields = append(f.Fields, child)
	}
	sortFields(f.Fields)
	return f
}

func fromAttributes(attributes map[string]*tfjson.SchemaAttribute) []*Field {
	var fields []*Field
	for name, a := range attributes {
		if a == nil {
			continue
		}
		var f *Field
		if nested := a.AttributeNestedType; nested != nil {
			f = &Field{Name: name, Form: Nested, Nesting: nestings[nested.NestingMode], Fields: fromAttributes(nested.Attributes)}
		} else {
			f = fromType(name, a.AttributeType)
		}
		// In the order of the flags' bits.
		for bit, isSet := range []bool{a.Required, a.Optional, a.Computed, a.Sensitive, a.WriteOnly, a.Deprecated} {
			if isSet {
				f.Flags |= 1 << bit
			}
		}
		fields = append(fields, f)
	}
	sortFields(fields)
	return fields
}

func fromType(name string, of cty.Type) *Field {
	f := &Field{Name: name, Form: Objects}
	object := of
	switch {
	case of.IsListType():
		f.Nesting, object = List, of.ElementType()
	case of.IsSetType():
		f.Nesting, object = Set, of.ElementType()
	case of.IsMapType():
		f.Nesting, object = Map, of.ElementType()
	}
	if !object.IsObjectType() {
		return valueField(name, of)
	}
	if len(object.OptionalAttributes()) > 0 {
		f.Form = Nested
	}
	for name, inner := range object.AttributeTypes() {
		f.Fields = append(f.Fields, fromType(name, inner))
	}
	sortFields(f.Fields)
	return f
}

func valueField(name string, of cty.Type) *Field {
	f := &Field{Name: name}
	if of == cty.NilType {
		of = cty.DynamicPseudoType
	}
	if of != cty.String {
		// Only a capsule has no JSON, and no schema has one.
		f.ValueType, _ = of.MarshalJSON()
	}
	return f
}

// Parameter returns the name of the field for a function's parameter.
func Parameter(position int) string { return fmt.Sprint(position) }

func fromFunction(signature *tfjson.FunctionSignature) *Field {
	f := &Field{Form: Block, Fields: []*Field{valueField(Returns, signature.ReturnType)}}
	for i, parameter := range signature.Parameters {
		if parameter != nil {
			f.Fields = append(f.Fields, valueField(Parameter(i), parameter.Type))
		}
	}
	if signature.VariadicParameter != nil {
		f.Fields = append(f.Fields, valueField(Variadic, signature.VariadicParameter.Type))
	}
	sortFields(f.Fields)
	return f
}

func sortFields(fields []*Field) {
	slices.SortFunc(fields, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
}
