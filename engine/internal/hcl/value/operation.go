package value

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Operation returns the function or operator that gives an unknown, and its operands. The name is ""
// for an origin and for any other value.
func (v *Value) Operation() (name string, operands []*Value) {
	if v.kind != Unknown {
		return "", nil
	}
	return v.term.operation, v.term.operands
}

// Choices remembers for each unknown whether it is chosen. Its zero value is ready.
type Choices struct{ chosen map[*Value]bool }

// Chosen reports whether something that is unknown offline, and known to a real plan, selects which
// of a value's origins reach it.
func (c *Choices) Chosen(v *Value) bool {
	if !v.partial {
		return false
	}
	if c.chosen == nil {
		c.chosen = map[*Value]bool{}
	}
	chosen, seen := c.chosen[v]
	if !seen {
		name, operands := v.Operation()
		chosen = selects(name, operands) || slices.ContainsFunc(operands, c.Chosen) || slices.ContainsFunc(v.items, c.Chosen)
		c.chosen[v] = chosen
	}
	return chosen
}

func selects(operation string, operands []*Value) bool {
	switch operation {
	case "?":
		return fromOutside(operands[0])
	case "index", "element", "lookup":
		return len(operands) > 1 && (fromOutside(operands[1]) || isOperation(operands[0], "object"))
	case instancesOperation:
		// Beside the stand-in there are known instances, of which a reference may want any.
		return len(operands) > 2
	}
	return false
}

func isOperation(v *Value, name string) bool { return v.kind == Unknown && v.term.operation == name }

// fromOutside reports whether a value is unknown for a reason other than a resource's attribute.
func fromOutside(v *Value) bool {
	return v.partial && slices.ContainsFunc(v.Identity().Origins, func(origin model.Origin) bool {
		return origin.Kind != model.FromResource && origin.Kind != model.FromVolatile
	})
}
