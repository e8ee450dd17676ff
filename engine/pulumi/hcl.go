package pulumi

import (
	"context"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/hclprogram"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/download"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// addModuleFiles gives a Pulumi HCL project the files of the modules that it calls, wherever they lie.
func (f *frontend) addModuleFiles(found *model.Project) {
	if found.Language != hclprogram.Runtime {
		return
	}
	if p, err := project.Load(f.tree, found.Path); err == nil {
		files := slices.Concat(found.Files, f.hcl.Files(p))
		slices.Sort(files)
		found.Files = slices.Compact(files)
	}
}

// Fetch implements engine.Fetcher. Of the runtimes, only Pulumi HCL has anything to download: its modules.
func (f *frontend) Fetch(ctx context.Context, request engine.Request, session *download.Session) {
	if request.Project.Language != hclprogram.Runtime {
		return
	}
	view := *f
	view.hcl = f.hcl.Fetching(session)
	request.Schemas = nil
	view.Evaluate(ctx, request)
}
