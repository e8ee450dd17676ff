// Package tofu is the front end for OpenTofu and Terraform. It evaluates a root module as a plan
// would, with no init, provider or credentials, and reads the real tool's states and plans.
package tofu

import (
	"context"
	"fmt"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/engine/tofu/internal/terragrunt"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

type frontend struct {
	tree    *source.Tree
	options engine.Options
	loader  *config.Loader
	// shallow is the loader for all but evaluation. It is loader itself unless few projects will be evaluated.
	shallow     *config.Loader
	resolver    *modules.Resolver
	estate      *terragrunt.Estate
	validations *eval.Validations
	folders     func() map[string]*folder
	unitSources func() []unitSource
	// libraryParents are the folders that have a called module, or mostly documented ones, directly under them.
	libraryParents func() map[string]bool
	// fetchingEstates are by their download session.
	fetchingEstates *sync.Map
}

// New returns the front end for one tree.
func New(tree *source.Tree, options engine.Options) engine.Frontend {
	f := &frontend{tree: tree, options: options, loader: config.NewLoader(tree), validations: &eval.Validations{}, fetchingEstates: &sync.Map{}}
	f.shallow = f.loader
	if options.EvaluatesFew {
		f.shallow = f.loader.Shallow()
	}
	f.resolver = modules.NewResolver(tree, options.ModuleDownloads())
	f.folders = sync.OnceValue(func() map[string]*folder { return f.shallowly().scan() })
	f.libraryParents = sync.OnceValue(func() map[string]bool { return f.shallowly().findLibraryParents() })
	f.estate, f.unitSources = terragrunt.New(f.loader, f.resolver, options.PassEnv), sync.OnceValue(f.guessUnitSources)
	return f
}

// recording returns the front end with everything that it reads added to reads.
func (f *frontend) recording(reads *source.Reads) *frontend {
	return f.through(f.tree.Recording(reads))
}

// shallowly returns the front end reading through its shallow loader. That one cannot evaluate.
func (f *frontend) shallowly() *frontend {
	view := *f
	view.loader = f.shallow.Through(f.tree)
	return &view
}

func (f *frontend) through(tree *source.Tree) *frontend {
	view := *f
	view.tree, view.loader, view.estate = tree, f.loader.Through(tree), f.estate.Through(tree)
	return &view
}

// Evaluate implements engine.Frontend.
func (f *frontend) Evaluate(ctx context.Context, request engine.Request) []*model.Graph {
	f = f.recording(request.Reads)
	dir := f.folders()[request.Project.Path]
	if len(dir.stack) > 0 && len(f.loader.Module(dir.path).Files) == 0 {
		return withStack(nil, dir, request)
	}
	var graphs []*model.Graph
	environments, unused := f.environments(dir, request.Settings)
	if dir.unit {
		environments = unitEnvironments(dir, request.Settings)
	}
	for _, environment := range environments {
		switch {
		case request.Environment != "" && request.Environment != environment.name:
		case dir.unit:
			graphs = append(graphs, f.evaluateUnit(ctx, request, environment))
		default:
			graphs = append(graphs, f.evaluate(ctx, request, environment, unused))
		}
	}
	return withStack(graphs, dir, request)
}

func (f *frontend) evaluate(ctx context.Context, request engine.Request, environment environment, unused []string) *model.Graph {
	dir := f.folders()[request.Project.Path]
	assignments, values, unread := f.assignments(f.loader.Module(dir.path), environment)
	if unread.Failed {
		return unread
	}
	pins, locked := f.pins(dir.path)
	graph := eval.Evaluate(ctx, eval.Input{
		Project: request.Project, Environment: environment.name, Loader: f.loader, Resolver: f.resolver,
		Assignments: assignments, Unused: f.unusedAssignments(unused), Workspace: f.workspace(request.Project, environment),
		Fixtures: request.Settings.Fixtures, Prior: request.Prior[environment.name], Follow: request.Follower(environment.name),
		Values: values, Schemas: request.Schemas, Validations: f.validations,
		Locked: locked, Static: f.staticOptions(request.Project), Library: f.isLibrary(request.Project),
		FindObstacles: request.FindObstacles,
		Overridden:    func(variable *config.Variable) bool { return f.overridden(dir, unused, variable) },
		KeepsLock:     func() bool { return f.keepsLock(request.Project) },
		Copied:        func() bool { return f.isCopied(dir.path) },
	})
	graph.Gaps = append(graph.Gaps, unread.Gaps...)
	graph.Pins = pins
	if !graph.Failed && !request.Project.Reusable && f.loader.Module(dir.path).Backend == nil && f.mayGainBackend(dir.path) {
		graph.Declarations = append(graph.Declarations, addedBackend(dir.path))
	}
	for _, file := range unused {
		graph.Notes = append(graph.Notes, fmt.Sprintf("%s is unused: no environment reads it", file))
	}
	if f.options.CLI && request.Prior != nil {
		graph.Notes = append(graph.Notes, "both revisions were evaluated by the embedded engine; give the real tool's plan with --plan")
	}
	f.searchStates(graph, dir.states)
	return graph
}
