package probe

import (
	"iter"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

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
