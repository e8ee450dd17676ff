package tofu

import (
	"context"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/tofu/internal/terragrunt"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Targets implements engine.Linker.
func (f *frontend) Targets(ctx context.Context, request engine.Request) []*model.Link {
	dir := f.folders()[request.Project.Path]
	input := eval.Input{Project: request.Project, Loader: f.loader, Resolver: f.resolver, Fixtures: request.Settings.Fixtures}
	var links []*model.Link
	if dir.unit {
		run := f.estate.Prepare(ctx, dir.path, terragrunt.Options{Fixtures: request.Settings.Fixtures})
		for _, environment := range unitEnvironments(dir, request.Settings) {
			assignments, _, _ := f.assignments(run.Root.Module, environment)
			input.Assembled, input.Workspace = run.Root, unitWorkspace(run, environment)
			input.Assignments = slices.Concat(run.Assignments, assignments)
			links = append(links, eval.Links(ctx, input)...)
		}
		return append(links, run.Links()...)
	}
	environments, _ := f.environments(dir, request.Settings)
	for _, environment := range environments {
		input.Assignments, _, _ = f.assignments(f.loader.Module(dir.path), environment)
		input.Workspace = f.workspace(request.Project, environment)
		links = append(links, eval.Links(ctx, input)...)
	}
	return links
}
