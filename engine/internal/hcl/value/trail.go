package value

import "github.com/hashicorp/hcl/v2"

// A Place is a piece of source, such as an expression or a block.
type Place interface{ Range() hcl.Range }

// Hop says what happened to a value at one point of its trail.
type Hop uint8

// The hops.
const (
	// Written is a literal.
	Written Hop = iota
	// Built is a constructor or a block.
	Built
	// Computed is a new value. Its trail goes on with that of an operand.
	Computed
	// Passed is a variable.
	Passed
)

// A Trail leads from a value back to where it was written.
type Trail struct {
	Hop Hop
	// At is nil for a variable that took its default or has no value.
	At Place
	// Variable names the root module's variable of a Passed hop.
	Variable string
	From     *Trail
}

// Trail returns the value's latest hop, or nil.
func (v *Value) Trail() *Trail { return v.trail }

// Made returns the value with a new trail that starts at a place.
func (v *Value) Made(hop Hop, at Place) *Value {
	next := v.clone()
	next.trail = &Trail{Hop: hop, At: at}
	return next
}

// ComputedFrom gives a new value the trail of the first operand that came through a variable.
func (v *Value) ComputedFrom(operands ...*Value) *Value {
	for _, operand := range operands {
		if from := operand.trail; from != nil && from.Hop >= Computed {
			next := v.clone()
			next.trail = from
			if from.Hop != Computed {
				next.trail = &Trail{Hop: Computed, From: from}
			}
			return next
		}
	}
	return v
}

// Pass returns the value, and all that it holds, with a Passed hop added.
func (v *Value) Pass(at Place, variable string) *Value {
	next := v.clone()
	if len(v.items) > 0 && !v.Opaque() {
		next = v.Rebuild(func(_ int, item *Value) *Value { return item.Pass(at, variable) })
	}
	next.trail = &Trail{Hop: Passed, At: at, Variable: variable, From: v.trail}
	return next
}

// Literal returns where the value is written, if it came from there unchanged.
func (v *Value) Literal() (hcl.Range, bool) {
	trail := v.trail
	for trail != nil && trail.Hop == Passed {
		trail = trail.From
	}
	if trail == nil || trail.Hop != Written {
		return hcl.Range{}, false
	}
	return trail.At.Range(), true
}
