package render

import (
	"context"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/load/xpkg"
)

// Fetch implements engine.Fetcher. Charts may declare packages, and both may hold Compositions in KCL.
func (f *frontend) Fetch(ctx context.Context, request engine.Request, session *download.Session) {
	request.Reads.Include(f.reads)
	repository := f.repository()
	var downloads sync.WaitGroup
	for _, chart := range repository.Charts {
		downloads.Go(func() { chart.Fetch(ctx, session) })
	}
	downloads.Wait()
	if len(repository.Charts) > 0 {
		repository = load.Manifests(f.tree, f.options)
	}
	for _, reference := range repository.Packages {
		downloads.Go(func() { xpkg.Fetch(ctx, session, reference) })
	}
	downloads.Wait()
	if len(repository.Packages) > 0 {
		repository = load.Manifests(f.tree, f.options)
	}
	f.fetchKCL(ctx, session, repository)
}
