package planner

import (
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Unknown stands for a value that only the apply will know.
type Unknown struct{}

// Hidden stands for a value that exists, and that we do not have. It becomes a made-up one.
type Hidden struct{}

// conform returns a resource's inputs as a value of its block's type. It leaves out the fields that
// the block lacks. Its errors hold no values.
func conform(block *tfjson.SchemaBlock, inputs any) (cty.Value, error) {
	if inputs == (Unknown{}) {
		return cty.UnknownVal(TypeOf(block)), nil
	}
	fields, _ := inputs.(map[string]any)
	values := map[string]cty.Value{}
	var err error
	for name, attribute := range block.Attributes {
		values[name], err = conformValue(name, attribute.AttributeType, fields[name])
		if err != nil {
			return cty.NilVal, err
		}
	}
	for name, nested := range block.NestedBlocks {
		values[name], err = conformBlocks(name, nested, fields[name])
		if err != nil {
			return cty.NilVal, err
		}
	}
	return cty.ObjectVal(values), nil
}

func conformBlocks(name string, nested *tfjson.SchemaBlockType, given any) (cty.Value, error) {
	of := blocksType(nested)
	each := func(_ string, item any) (cty.Value, error) { return conform(nested.Block, item) }
	items := asList(given)
	switch {
	case given == (Unknown{}):
		return cty.UnknownVal(of), nil
	case nested.NestingMode == tfjson.SchemaNestingModeMap:
		fields, _ := given.(map[string]any)
		return conformMap(name, of, fields, each)
	case !of.IsObjectType():
		return conformList(name, of, items, each)
	case len(items) > 0:
		return conform(nested.Block, items[0])
	case nested.NestingMode == tfjson.SchemaNestingModeGroup:
		return conform(nested.Block, nil)
	}
	return cty.NullVal(of), nil
}

// asList allows for a block that occurs once, which may be written as an object.
func asList(given any) []any {
	if list, isList := given.([]any); isList || given == nil {
		return list
	}
	return []any{given}
}

func conformValue(name string, of cty.Type, given any) (cty.Value, error) {
	each := func(key string, item any) (cty.Value, error) {
		switch {
		case of.IsCollectionType():
			return conformValue(name, of.ElementType(), item)
		case of.IsObjectType() && of.HasAttribute(key):
			return conformValue(key, of.AttributeType(key), item)
		}
		return conformValue(name, cty.DynamicPseudoType, item)
	}
	switch given := given.(type) {
	case nil:
		return cty.NullVal(of), nil
	case Unknown:
		return cty.UnknownVal(of), nil
	case Hidden:
		return converted(name, Sample(name, of, 0), of)
	case []any:
		if of.IsObjectType() && len(given) == 1 {
			return conformValue(name, of, given[0])
		}
		return conformList(name, of, given, each)
	case map[string]any:
		if of.IsListType() || of.IsSetType() {
			return conformList(name, of, asList(given), each)
		}
		return conformMap(name, of, given, each)
	case string:
		return converted(name, cty.StringVal(given), of)
	case bool:
		return converted(name, cty.BoolVal(given), of)
	}
	number, err := converted(name, cty.StringVal(model.ScalarText(given)), cty.Number)
	if err != nil {
		return cty.NilVal, err
	}
	return converted(name, number, of)
}

type conformer func(key string, item any) (cty.Value, error)

func conformList(name string, of cty.Type, items []any, each conformer) (cty.Value, error) {
	values := make([]cty.Value, len(items))
	for i, item := range items {
		value, err := each("", item)
		if err != nil {
			return cty.NilVal, err
		}
		values[i] = value
	}
	return converted(name, cty.TupleVal(values), of)
}

func conformMap(name string, of cty.Type, items map[string]any, each conformer) (cty.Value, error) {
	values := map[string]cty.Value{}
	if of.IsObjectType() {
		for key, inner := range of.AttributeTypes() {
			values[key] = cty.NullVal(inner)
		}
	}
	for key, item := range items {
		value, err := each(key, item)
		if err != nil {
			return cty.NilVal, err
		}
		values[key] = value
	}
	return converted(name, cty.ObjectVal(values), of)
}

func converted(name string, value cty.Value, of cty.Type) (cty.Value, error) {
	result, err := convert.Convert(value, of)
	if err != nil {
		return cty.NilVal, fmt.Errorf("%s is no %s", name, of.FriendlyName())
	}
	return result, nil
}
