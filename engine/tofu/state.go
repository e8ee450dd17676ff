package tofu

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// Environments implements engine.Frontend.
func (f *frontend) Environments(ctx context.Context, request engine.Request) []model.Environment {
	f = f.recording(request.Reads)
	dir := f.folders()[request.Project.Path]
	if dir.unit {
		return f.describeUnit(ctx, request, dir)
	}
	if shallow := f.shallowly(); shallow.loader.Module(dir.path).IsShallow() {
		f = shallow
	}
	if len(f.loader.Module(dir.path).Files) == 0 {
		return []model.Environment{{Name: model.DefaultEnvironment}}
	}
	environments, _ := f.environments(dir, request.Settings)
	automatic := dir.automatic()
	described := make([]model.Environment, len(environments))
	for i, environment := range environments {
		described[i] = model.Environment{
			Name: environment.name, Files: environment.files[len(automatic):],
			Implicit: environment.name == model.DefaultEnvironment && len(environments) == 1 && len(request.Settings.Environments) == 0,
		}
		if described[i].Implicit {
			described[i].Files = automatic
		}
		f.addState(ctx, &described[i], request, environment)
	}
	return described
}

func (f *frontend) addState(ctx context.Context, described *model.Environment, request engine.Request, environment environment) {
	root := f.loader.Module(request.Project.Path)
	workspace := f.workspace(request.Project, environment)
	if root.Backend == nil {
		// The backend may be in a file that does not parse.
		if len(root.Problems) == 0 {
			setState(described, model.LocalBackend, nil, root.Dir, workspace)
		}
		// It may never be run by itself, though whoever reads its state says that it is.
		if request.Project.Reusable {
			described.State = model.State{}
		}
		return
	}
	arguments := constantArguments(root.Backend)
	if len(root.Backend.References()) > 0 {
		declarations := f.evaluate(ctx, request, environment, nil).Declarations
		if index := slices.IndexFunc(declarations, func(d *model.Declaration) bool { return d.Kind == "backend" }); index >= 0 {
			arguments = declarations[index].Inputs
		}
		described.StateMayVary = len(root.Variables.Names) > 0 && len(environment.files)+len(environment.values) == 0
	}
	setState(described, root.BackendType(), arguments, root.Dir, workspace)
	described.Tags, described.Backend = workspaceTags(root.Backend), f.loader.Locate(root.Backend.Range())
}

// serverArguments are those that can make two states of one address.
var serverArguments = []string{
	"address", "config_context", "config_path", "config_paths", "datacenter", "endpoint", "endpoints", "environment", "host", "hostname",
	"key", "workspace_key_prefix",
}

func setState(environment *model.Environment, backend string, arguments map[string]any, dir, workspace string) {
	environment.State = engine.BackendState(backend, arguments, dir, workspace)
	environment.StateName = engine.NameState(backend, arguments, dir, workspace)
	server := map[string]any{}
	for _, name := range serverArguments {
		if arguments[name] != nil {
			server[name] = arguments[name]
		}
	}
	environment.Server = ""
	if len(server) > 0 {
		environment.Server = secret.Digest(server)
	}
}

// workspaceTags returns the tags of a cloud block, which are a list, or the values of a map.
func workspaceTags(backend *config.Block) []string {
	written := backend.Nested("workspaces").Expr("tags")
	if written == nil {
		return nil
	}
	var tags []string
	items, _ := hcl.ExprList(written)
	pairs, _ := hcl.ExprMap(written)
	for _, pair := range pairs {
		items = append(items, pair.Value)
	}
	for _, item := range items {
		if tag, diagnostics := item.Value(nil); !diagnostics.HasErrors() && tag.Type() == cty.String && !tag.IsNull() {
			// A tag in a list is often written as key:value.
			tags = append(tags, tag.AsString()[strings.LastIndex(tag.AsString(), ":")+1:])
		}
	}
	return tags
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
