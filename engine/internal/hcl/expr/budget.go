package expr

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// The limits of one evaluation. Sizes are in the units of value.Size.
const (
	// MaxValueSize is that of about 16 MB of text, or of half a million elements.
	MaxValueSize = 500_000
	maxDepth     = 20_000
	initialSteps = 20_000_000
	// stepsPerUnit makes building values dear enough that the steps run out before memory does.
	stepsPerUnit = 8
)

// A Budget bounds the time and memory of one evaluation. The zero value is a full one.
type Budget struct {
	spent, depth int
	// results spare the work on long collections that instances would repeat.
	results map[hclsyntax.Expression]*lastResult
}

// Limit returns the error for going past a limit.
func Limit(format string, args ...any) error {
	return &Limitation{
		Code:   model.GapLimit,
		Reason: fmt.Sprintf(format, args...),
		Remedy: "make it smaller, or split the root module",
	}
}

// Fits refuses a value of more than MaxValueSize.
func Fits(size int) error {
	if size > MaxValueSize {
		return Limit("the value would be larger than the limit of %d elements or 16 MB of text", MaxValueSize)
	}
	return nil
}

// Grant adds steps, so that the limit grows with a configuration's honest size.
func (b *Budget) Grant(steps int) { b.spent -= steps }

// Exhausted reports whether nothing more can be evaluated.
func (b *Budget) Exhausted() bool { return b.spent > initialSteps }

// Spend accounts for work.
func (b *Budget) Spend(steps int) error {
	b.spent += steps
	if b.Exhausted() {
		return Limit("the evaluation takes more than the limit of %d million steps", initialSteps/1_000_000)
	}
	return nil
}

// Build accounts for a new value.
func (b *Budget) Build(size int) error {
	if err := Fits(size); err != nil {
		return err
	}
	return b.Spend(size * stepsPerUnit)
}

func (b *Budget) enter() error {
	b.depth++
	if b.depth > maxDepth {
		return Limit("expressions and references nest deeper than the limit of %d", maxDepth)
	}
	return b.Spend(1)
}

func (b *Budget) leave() { b.depth-- }
