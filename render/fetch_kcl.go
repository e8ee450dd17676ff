package render

import (
	"context"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/kcl/modules"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
)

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
