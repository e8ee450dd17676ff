package eval

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// source says where a block and the fields of its evaluated object were written.
func (s *scope) source(block *config.Block, object *value.Value) model.Source {
	// The function outlives the evaluation, so it must not hold on to the scope.
	loader, location := s.Loader, s.place(block.Range())
	return model.Source{Location: location, Field: func(path model.Path) model.Location {
		return cmp.Or(loader.Locate(placeToEdit(block.Range(), object, path)), location)
	}}
}

// placeToEdit returns the place to edit for the value at a path. That is where the block spells it,
// unless it came unchanged from a call's argument or a tfvars file. In someone else's module, a
// value that was computed from an argument is that argument's too.
func placeToEdit(at hcl.Range, v *value.Value, path model.Path) hcl.Range {
	at, v = placeWritten(at, v, path)
	if given, found := whereGiven(v.Trail(), !config.Own(at)); found {
		return given
	}
	return at
}

// placeWritten returns where a block spells the value at a path, and the last value on the way there.
func placeWritten(at hcl.Range, v *value.Value, path model.Path) (hcl.Range, *value.Value) {
	for _, step := range path {
		if block := blockOf(v); block != nil {
			name, _ := step.(string)
			if expression := block.Expr(name); expression != nil {
				at = expression.Range()
			} else if nested := nestedOf(block, name); nested != nil {
				at = nested.Range()
			}
		}
		item := itemAt(v, step)
		if item == nil {
			break
		}
		v = item
		if blockOf(v) != nil {
			at = blockOf(v).Range()
		} else if trail := v.Trail(); trail != nil && trail.Hop < value.Computed {
			at = narrow(at, trail.At.Range())
		}
	}
	return at, v
}

// nestedOf returns the first block, plain or dynamic, that makes blocks of a type.
func nestedOf(block *config.Block, name string) *config.Block {
	for _, nested := range block.Blocks {
		if nested.Type == name || nested.Type == "dynamic" && slices.Equal(nested.Labels, []string{name}) {
			return nested
		}
	}
	return nil
}

func blockOf(v *value.Value) *config.Block {
	if v.Trail() == nil {
		return nil
	}
	block, _ := v.Trail().At.(*config.Block)
	return block
}

func itemAt(v *value.Value, step any) *value.Value {
	switch step := step.(type) {
	case string:
		return v.Field(step)
	case int:
		written, dynamic, _ := v.UnknownBlocks()
		items := slices.Concat(written, dynamic)
		if v.IsSequence() {
			items = v.Items()
		}
		if step >= 0 && step < len(items) {
			return items[step]
		}
	}
	return nil
}

func narrow(outer, inner hcl.Range) hcl.Range {
	if inner.Filename == outer.Filename && outer.ContainsOffset(inner.Start.Byte) {
		return inner
	}
	return outer
}

// whereGiven returns the user's outermost argument on a trail.
func whereGiven(trail *value.Trail, throughComputation bool) (at hcl.Range, found bool) {
	for ; trail != nil; trail = trail.From {
		switch {
		case trail.Hop == value.Computed && (found || !throughComputation):
			return at, found
		case trail.At == nil:
		case trail.Hop == value.Passed && config.Own(trail.At.Range()):
			at, found = trail.At.Range(), true
		case found:
			at = narrow(at, trail.At.Range())
		}
	}
	return at, found
}
