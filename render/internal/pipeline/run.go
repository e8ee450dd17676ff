package pipeline

import (
	"context"

	"github.com/iac-advisor/iac-advisor/render/internal/function"
)

// Run makes one pass.
func (c *Composition) Run(_ context.Context, _ Input) *Output {
	return &Output{Failure: function.Failf(function.Unavailable, c.doc.Locate(nil), "no function is built in yet")}
}
