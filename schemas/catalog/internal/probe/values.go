package probe

import (
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// settings are the values of attributes, by their dotted paths.
type settings map[string]cty.Value

func (s settings) reach(block string) bool {
	for path := range s {
		if strings.HasPrefix(path, block+".") {
			return true
		}
	}
	return false
}

// configure returns the smallest configuration of the block at a prefix that has the settings.
func configure(block *tfjson.SchemaBlock, prefix string, set settings) cty.Value {
	values := map[string]cty.Value{}
	for name, attribute := range block.Attributes {
		value, isSet := set[prefix+name]
		switch {
		case isSet:
			values[name] = value
		case attribute.Required:
			values[name] = sample(name, attribute.AttributeType, 0)
		default:
			values[name] = cty.NullVal(attribute.AttributeType)
		}
	}
	for name, nested := range block.NestedBlocks {
		if nested.MinItems > 0 || set.reach(prefix+name) {
			values[name] = once(nested, configure(nested.Block, prefix+name+".", set))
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
	default:
		return value
	}
}

func never(nested *tfjson.SchemaBlockType) cty.Value {
	switch inner := typeOf(nested.Block); nested.NestingMode {
	case tfjson.SchemaNestingModeList:
		return cty.ListValEmpty(inner)
	case tfjson.SchemaNestingModeSet:
		return cty.SetValEmpty(inner)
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

// propose merges a configuration into a state as OpenTofu does before it asks for a plan: a
// computed attribute that is not set keeps its value.
func propose(block *tfjson.SchemaBlock, prior, config cty.Value) cty.Value {
	values := config.AsValueMap()
	for name, attribute := range block.Attributes {
		if attribute.Computed && values[name].IsNull() {
			values[name] = prior.GetAttr(name)
		}
	}
	for name, nested := range block.NestedBlocks {
		before, existed := instance(prior.GetAttr(name))
		if after, exists := instance(values[name]); existed && exists && nested.NestingMode != tfjson.SchemaNestingModeSet {
			values[name] = once(nested, propose(nested.Block, before, after))
		}
	}
	if values == nil {
		return config
	}
	return cty.ObjectVal(values)
}

// applied returns the state that a plan to create a resource might leave.
func applied(planned cty.Value) cty.Value {
	values := cty.UnknownAsNull(planned).AsValueMap()
	if id, ok := values["id"]; ok && id.IsNull() && id.Type() == cty.String {
		values["id"] = cty.StringVal("made-up")
	}
	return cty.ObjectVal(values)
}
