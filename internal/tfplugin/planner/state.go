package planner

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// TypeOf returns the type of a block's value.
func TypeOf(block *tfjson.SchemaBlock) cty.Type {
	types := make(map[string]cty.Type, len(block.Attributes)+len(block.NestedBlocks))
	for name, attribute := range block.Attributes {
		types[name] = attribute.AttributeType
	}
	for name, nested := range block.NestedBlocks {
		types[name] = blocksType(nested)
	}
	return cty.Object(types)
}

func blocksType(nested *tfjson.SchemaBlockType) cty.Type {
	inner := TypeOf(nested.Block)
	all := nestedIn(nested.NestingMode, inner)
	// Such blocks may differ in type, so they make a tuple or an object.
	if (all.IsListType() || all.IsMapType()) && inner.HasDynamicTypes() {
		return cty.DynamicPseudoType
	}
	return all
}

func nestedIn(mode tfjson.SchemaNestingMode, object cty.Type) cty.Type {
	switch mode {
	case tfjson.SchemaNestingModeList:
		return cty.List(object)
	case tfjson.SchemaNestingModeSet:
		return cty.Set(object)
	case tfjson.SchemaNestingModeMap:
		return cty.Map(object)
	default:
		return object
	}
}

func addNestedTypes(block *tfjson.SchemaBlock) {
	for _, attribute := range block.Attributes {
		if nested := attribute.AttributeNestedType; nested != nil {
			inner := &tfjson.SchemaBlock{Attributes: nested.Attributes}
			addNestedTypes(inner)
			attribute.AttributeType = nestedIn(nested.NestingMode, TypeOf(inner))
		}
	}
	for _, nested := range block.NestedBlocks {
		addNestedTypes(nested.Block)
	}
}

func exists(value cty.Value) bool { return value.IsKnown() && !value.IsNull() }

// propose merges a configuration into a state as OpenTofu does before it asks for a plan: a
// computed attribute that is not set keeps its value.
func propose(block *tfjson.SchemaBlock, prior, config cty.Value) cty.Value {
	if !exists(prior) || !exists(config) || config.LengthInt() == 0 {
		return config
	}
	values := config.AsValueMap()
	for name, attribute := range block.Attributes {
		if attribute.Computed && values[name].IsNull() {
			values[name] = prior.GetAttr(name)
		} else if nested := attribute.AttributeNestedType; nested != nil {
			values[name] = proposeEach(&tfjson.SchemaBlock{Attributes: nested.Attributes}, nested.NestingMode, prior.GetAttr(name), values[name])
		}
	}
	for name, nested := range block.NestedBlocks {
		values[name] = proposeEach(nested.Block, nested.NestingMode, prior.GetAttr(name), values[name])
	}
	return cty.ObjectVal(values)
}

func proposeEach(block *tfjson.SchemaBlock, mode tfjson.SchemaNestingMode, prior, config cty.Value) cty.Value {
	if mode == tfjson.SchemaNestingModeSingle || mode == tfjson.SchemaNestingModeGroup {
		return propose(block, prior, config)
	}
	if !exists(prior) || !exists(config) || config.LengthInt() == 0 || !prior.Type().Equals(config.Type()) || !config.Type().IsCollectionType() {
		return config
	}
	if mode == tfjson.SchemaNestingModeMap {
		before, after := prior.AsValueMap(), config.AsValueMap()
		for key, item := range after {
			if former, had := before[key]; had {
				after[key] = propose(block, former, item)
			}
		}
		return cty.MapVal(after)
	}
	before, after := prior.AsValueSlice(), config.AsValueSlice()
	if mode == tfjson.SchemaNestingModeList {
		for i := range min(len(before), len(after)) {
			after[i] = propose(block, before[i], after[i])
		}
		return cty.ListVal(after)
	}
	for i, item := range after {
		if at := slices.IndexFunc(before, func(former cty.Value) bool { return propose(block, former, item).RawEquals(former) }); at >= 0 {
			after[i] = before[at]
		}
	}
	return cty.SetVal(after)
}

// Applied returns the state that a plan to create a resource might leave.
func Applied(planned cty.Value) cty.Value {
	values := cty.UnknownAsNull(planned).AsValueMap()
	if id, ok := values["id"]; ok && id.IsNull() && id.Type() == cty.String {
		// The time provider wants a time, and to the others any id will do.
		values["id"] = cty.StringVal("2020-01-01T00:00:00Z")
	}
	return cty.ObjectVal(values)
}
