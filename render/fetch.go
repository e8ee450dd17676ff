package render

import (
	"context"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/download"
)

// Fetch implements engine.Fetcher.
func (f *frontend) Fetch(ctx context.Context, request engine.Request, session *download.Session) {
	request.Reads.Include(f.reads)
	f.fetchKCL(ctx, session)
}
