package tofu

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Environments implements engine.Frontend.
func (f *frontend) Environments(ctx context.Context, request engine.Request) []model.Environment {
	f = f.recording(request.Reads)
	dir := f.folders()[request.Project.Path]
	if dir.unit {
		return f.describeUnit(ctx, request, dir)
	}
	if len(f.loader.Module(dir.path).Files) == 0 {
		return []model.Environment{{Name: model.DefaultEnvironment}}
	}
	environments, _ := f.environments(dir, request.Settings)
	automatic := dir.automatic()
	described := make([]model.Environment, len(environments))
	for i, environment := range environments {
		described[i] = model.Environment{
			Name: environment.name, State: f.state(ctx, request, environment), Files: environment.files[len(automatic):],
			Implicit: environment.name == model.DefaultEnvironment && len(environments) == 1 && len(request.Settings.Environments) == 0,
		}
		if described[i].Implicit {
			described[i].Files = automatic
		}
	}
	return described
}

func (f *frontend) state(ctx context.Context, request engine.Request, environment environment) model.State {
	root := f.loader.Module(request.Project.Path)
	workspace := f.workspace(request.Project, environment)
	if root.Backend == nil {
		// The backend may be in a file that does not parse.
		if request.Project.Reusable || len(root.Problems) > 0 {
			return model.State{}
		}
		return engine.BackendState(model.LocalBackend, nil, root.Dir, workspace)
	}
	arguments := constantArguments(root.Backend)
	if len(root.BlockReferences(root.Backend)) > 0 {
		declarations := f.evaluate(ctx, request, environment, nil).Declarations
		if index := slices.IndexFunc(declarations, func(d *model.Declaration) bool { return d.Kind == "backend" }); index >= 0 {
			arguments = declarations[index].Inputs
		}
	}
	return engine.BackendState(backendType(root.Backend), arguments, root.Dir, workspace)
}

func backendType(backend *config.Block) string {
	return cmp.Or(strings.Join(backend.Labels, ""), backend.Type)
}

// constantArguments has "" for whatever is no plain string.
func constantArguments(block *config.Block) map[string]any {
	arguments := map[string]any{}
	for _, attribute := range block.Attributes {
		arguments[attribute.Name] = config.Constant(attribute.Expr)
	}
	for _, nested := range block.Blocks {
		arguments[nested.Type] = constantArguments(nested)
	}
	return arguments
}
