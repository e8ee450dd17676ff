package probe

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// ReadSchema returns a provider's part of a file that `tofu providers schema -json` wrote.
func ReadSchema(file, name string) (*tfjson.ProviderSchema, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var all tfjson.ProviderSchemas
	if err := json.Unmarshal(text, &all); err != nil {
		return nil, fmt.Errorf("reading %s: %w", file, err)
	}
	for source, schema := range all.Schemas {
		if strings.HasSuffix(source, "/"+name) {
			return schema, nil
		}
	}
	return nil, fmt.Errorf("%s has no provider %s", file, name)
}

// Attributes yields the attributes of a block and of all blocks in it, by their dotted paths, in a fixed order.
func Attributes(block *tfjson.SchemaBlock) iter.Seq2[string, *tfjson.SchemaAttribute] {
	return func(yield func(string, *tfjson.SchemaAttribute) bool) {
		for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
			if !yield(name, block.Attributes[name]) {
				return
			}
		}
		for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
			for path, attribute := range Attributes(block.NestedBlocks[name].Block) {
				if !yield(name+"."+path, attribute) {
					return
				}
			}
		}
	}
}

func typeOf(block *tfjson.SchemaBlock) cty.Type {
	types := map[string]cty.Type{}
	for name, attribute := range block.Attributes {
		types[name] = attribute.AttributeType
	}
	for name, nested := range block.NestedBlocks {
		switch inner := typeOf(nested.Block); nested.NestingMode {
		case tfjson.SchemaNestingModeList:
			types[name] = cty.List(inner)
		case tfjson.SchemaNestingModeSet:
			types[name] = cty.Set(inner)
		default:
			types[name] = inner
		}
	}
	return cty.Object(types)
}
