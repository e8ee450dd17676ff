package render

import (
	"context"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/load/xpkg"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/kcl/modules"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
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

// fetchKCL downloads the modules of every step in KCL. Its clusters have no worker, so nothing runs.
func (f *frontend) fetchKCL(ctx context.Context, session *download.Session, repository *load.Repository) {
	for _, env := range repository.Environments {
		cluster := simulate.NewCluster(f.tree, env, nil)
		for _, o := range slices.Concat(env.Objects, env.Visible(".", load.Composition)) {
			if o.Role != load.Composition {
				continue
			}
			for _, step := range cluster.Compile(o).Steps {
				if source, isKCL := step.KCLSource(); isKCL {
					modules.Fetch(ctx, session, f.tree, source)
				}
			}
		}
	}
}
