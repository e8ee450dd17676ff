package expr

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// Each instance of a block may ask for the same long list, as in element(aws_subnet.a[*].id, count.index).
// Making it anew each time would cost the square of their number.

// minRepeatedItems is the length from which a collection's results are worth keeping.
const minRepeatedItems = 32

// A lastResult is what an expression gave for some operands.
type lastResult struct {
	operands []*value.Value
	result   *value.Value
	unsure   bool
}

// once is for an expression whose result depends on its operands alone.
func (e Env) once(x hclsyntax.Expression, operands []*value.Value, compute func(Env) (*value.Value, error)) (*value.Value, error) {
	if !slices.ContainsFunc(operands, func(v *value.Value) bool { return len(v.Items()) >= minRepeatedItems }) {
		return compute(e)
	}
	last := e.Budget.results[x]
	if last == nil || !slices.Equal(last.operands, operands) {
		last = &lastResult{operands: slices.Clone(operands)}
		inner := e
		if e.unsure != nil {
			inner.unsure = &last.unsure
		}
		var err error
		last.result, err = compute(inner)
		if err != nil {
			return nil, err
		}
		if e.Budget.results == nil {
			e.Budget.results = map[hclsyntax.Expression]*lastResult{}
		}
		e.Budget.results[x] = last
	}
	if e.unsure != nil && last.unsure {
		*e.unsure = true
	}
	return last.result, nil
}
