package probe

import (
	"maps"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin/planner"
)

// settings are the values of attributes, by their dotted paths.
type settings map[string]cty.Value

func (s settings) reach(block string) bool {
	for path := range s {
		if under(path, block) {
			return true
		}
	}
	return false
}

func (s *subject) configureBlock(block *tfjson.SchemaBlock, prefix string, set settings) cty.Value {
	values := map[string]cty.Value{}
	for name, attribute := range block.Attributes {
		value, isSet := set[prefix+name]
		switch {
		case isSet:
			values[name] = value
		case attribute.Required:
			values[name] = s.sample(prefix+name, first)
		default:
			values[name] = cty.NullVal(attribute.AttributeType)
		}
	}
	for name, nested := range block.NestedBlocks {
		if nested.MinItems > 0 || set.reach(prefix+name) {
			values[name] = once(nested, s.configureBlock(nested.Block, prefix+name+".", set))
		} else {
			values[name] = never(nested)
		}
	}
	return cty.ObjectVal(values)
}

func once(nested *tfjson.SchemaBlockType, value cty.Value) cty.Value {
	switch nested.NestingMode {
	case tfjson.SchemaNestingModeList:
		return cty.ListVal([]cty.Value{value})
	case tfjson.SchemaNestingModeSet:
		return cty.SetVal([]cty.Value{value})
	case tfjson.SchemaNestingModeMap:
		return cty.MapVal(map[string]cty.Value{"key": value})
	default:
		return value
	}
}

func never(nested *tfjson.SchemaBlockType) cty.Value {
	switch inner := planner.TypeOf(nested.Block); nested.NestingMode {
	case tfjson.SchemaNestingModeList:
		return cty.ListValEmpty(inner)
	case tfjson.SchemaNestingModeSet:
		return cty.SetValEmpty(inner)
	case tfjson.SchemaNestingModeMap:
		return cty.MapValEmpty(inner)
	default:
		return cty.NullVal(inner)
	}
}

// instance returns the first occurrence of a nested block.
func instance(blocks cty.Value) (cty.Value, bool) {
	switch {
	case blocks.IsNull() || !blocks.IsKnown():
		return cty.NilVal, false
	case blocks.Type().IsObjectType():
		return blocks, true
	case blocks.LengthInt() == 0:
		return cty.NilVal, false
	}
	return blocks.AsValueSlice()[0], true
}

// valueAt returns the attribute at a dotted path, if it is known and not null.
func valueAt(value cty.Value, path string) (cty.Value, bool) {
	for name := range strings.SplitSeq(path, ".") {
		object, ok := instance(value)
		if !ok {
			return cty.NilVal, false
		}
		value = object.GetAttr(name)
	}
	return value, value.IsWhollyKnown() && !value.IsNull()
}

// with returns a copy that also sets the fields.
func (s settings) with(fields []string, value func(field string) cty.Value) settings {
	set := maps.Clone(s)
	for _, field := range fields {
		set[field] = value(field)
	}
	return set
}

// replaceAt returns a state with another value for the attribute at a dotted path.
func replaceAt(state cty.Value, path string, value cty.Value) cty.Value {
	object, ok := instance(state)
	if !ok {
		return state
	}
	values := object.AsValueMap()
	name, rest, nested := strings.Cut(path, ".")
	if nested {
		value = replaceAt(values[name], rest, value)
	}
	values[name] = value
	if state.Type().IsListType() {
		return cty.ListVal([]cty.Value{cty.ObjectVal(values)})
	}
	return cty.ObjectVal(values)
}
