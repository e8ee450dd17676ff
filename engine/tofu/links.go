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
		f.estate.Inspect(ctx, dir.path, request.Settings.Fixtures, func(run *terragrunt.Run) {
			for _, environment := range unitEnvironments(dir, request.Settings) {
				assignments, _, _ := f.assignments(run.Root.Module, environment)
				input.Assembled, input.Workspace = run.Root, unitWorkspace(run, environment)
				input.Assignments = slices.Concat(run.Assignments, assignments)
				links = append(links, eval.Links(ctx, input)...)
			}
			links = append(links, run.Links()...)
		})
		return links
	}
	shallow := input
	shallow.Loader = f.shallow
	if links, constant := eval.ConstantLinks(ctx, shallow); constant {
		return links
	}
	environments, _ := f.environments(dir, request.Settings)
	for _, environment := range environments {
		input.Assignments, _, _ = f.assignments(f.loader.Module(dir.path), environment)
		input.Workspace = f.workspace(request.Project, environment)
		links = append(links, eval.Links(ctx, input)...)
	}
	return links
}
