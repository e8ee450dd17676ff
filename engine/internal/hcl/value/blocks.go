package value

import "slices"

// The operations of unknown blocks.
const (
	someBlocks   = "blocks"
	dynamicBlock = "dynamic"
)

// Blocks returns the nested blocks of one type. If a DynamicBlock is among them the result is unknown.
func Blocks(items []*Value) *Value {
	if slices.ContainsFunc(items, (*Value).Opaque) {
		return Derive(someBlocks, items...)
	}
	v := collection(Tuple, nil, items)
	v.blocks = true
	return v
}

// DynamicBlock returns the unknown that stands for a block for each element of an unknown source.
func DynamicBlock(source, content *Value) *Value { return Derive(dynamicBlock, source, content) }

// IsBlocks reports whether the value is a known list of nested blocks.
func (v *Value) IsBlocks() bool { return v.blocks }

// UnknownBlocks returns the blocks of a list whose length is unknown. dynamic has the content of
// each dynamic block, which may make none.
func (v *Value) UnknownBlocks() (written, dynamic []*Value, is bool) {
	if !isOperation(v, someBlocks) {
		return nil, nil, false
	}
	for _, block := range v.term.operands {
		switch {
		case !block.Opaque():
			written = append(written, block)
		case block.term.operation == dynamicBlock:
			dynamic = append(dynamic, block.term.operands[1])
		}
	}
	return written, dynamic, true
}
