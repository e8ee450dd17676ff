package render

import (
	"context"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/download"
)

// Fetch implements engine.Fetcher.
func (f *frontend) Fetch(_ context.Context, request engine.Request, _ *download.Session) {
	request.Reads.Include(f.reads)
}
