package tofu

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/tofu/internal/terragrunt"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// addUnits makes a folder of each Terragrunt unit, and marks the modules that the units run. A folder
// whose files the units only copy is checked in them.
func (f *frontend) addUnits(folders map[string]*folder) {
	units := f.estate.Units()
	for _, dir := range units {
		folders[dir] = &folder{path: dir, unit: true}
	}
	isFragment := map[string]bool{}
	for _, dir := range units {
		for _, name := range f.estate.Outline(dir).Fragments {
			isFragment[name] = true
		}
		for _, module := range f.estate.Outline(dir).Modules {
			if folders[module] != nil && module != dir {
				folders[module].runByUnit = true
			}
		}
	}
	maps.DeleteFunc(folders, func(dir string, found *folder) bool {
		if len(units) == 0 || found.unit || found.runByUnit {
			return false
		}
		files := f.loader.Module(dir).Files
		onlyFragments := len(files) > 0 && !slices.ContainsFunc(files, func(name string) bool { return !isFragment[name] })
		return onlyFragments || f.estate.IsTemplate(dir)
	})
}

// unitEnvironments are only those of the configuration file: a unit says itself which tfvars files it reads.
func unitEnvironments(dir *folder, settings engine.Settings) []environment {
	environments, _ := (&folder{path: dir.path}).environments(settings)
	return environments
}

func (f *frontend) evaluateUnit(ctx context.Context, request engine.Request, environment environment) *model.Graph {
	run := f.estate.Prepare(ctx, request.Project.Path, terragrunt.Options{Fixtures: request.Settings.Fixtures, Follow: request.Follower(environment.name)})
	graph := f.evaluateRun(ctx, request, environment, run)
	if dir := f.folders()[request.Project.Path]; dir != nil {
		f.searchStates(graph, dir.states)
	}
	return graph
}

// fetchStack expands a part of a stack again, since only its downloaded units tell which modules they run.
func (f *frontend) fetchStack(ctx context.Context, dir string) {
	if !f.estate.Unexpanded(dir) {
		return
	}
	view := *f
	view.estate = terragrunt.New(f.loader, f.resolver, f.options.PassEnv)
	for _, unit := range view.estate.Units() {
		if source.Within(unit, dir) {
			view.evaluateUnit(ctx, engine.Request{Project: &model.Project{Tool: model.OpenTofu, Path: unit}}, environment{name: model.DefaultEnvironment})
		}
	}
}

func (f *frontend) evaluateRun(ctx context.Context, request engine.Request, environment environment, run *terragrunt.Run) *model.Graph {
	project, root := request.Project, run.Root.Module
	dir := cmp.Or(f.folders()[project.Path], &folder{path: project.Path})
	assignments, values, unread := f.assignments(root, environment)
	if unread.Failed {
		return unread
	}
	for i, assignment := range run.Assignments {
		if assignment.InEnvironment {
			// A TF_VAR_ variable that is set already outranks an input.
			run.Assignments[i].Assumed = func() bool { return assignment.Assumed() || f.setByCommand(assignment.Name) }
		}
	}
	unused := slices.DeleteFunc(slices.Clone(dir.tfvars), func(name string) bool { return run.Reads(name) || slices.Contains(environment.files, name) })
	pins, locked := f.pins(project.Path)
	if locked == nil && !root.Foreign() {
		pins, locked = f.pins(root.Dir)
	}
	options := f.dialectOptions(project)
	options.Open = run.Open || f.mayLackFiles(project.Path, run.Generates) || !root.Foreign() && f.mayLackFiles(root.Dir, run.Generates)
	graph := eval.Evaluate(ctx, eval.Input{
		Project: project, Environment: environment.name, Loader: f.loader, Resolver: f.resolver, Assembled: run.Root,
		Assignments: slices.Concat(run.Assignments, assignments), Unused: slices.Concat(run.Unused, f.unusedAssignments(unused)),
		Workspace: unitWorkspace(run, environment), Fixtures: request.Settings.Fixtures, Prior: request.Prior[environment.name],
		Values: slices.Concat(run.Values, values), Schemas: request.Schemas, Validations: f.validations, Locked: locked, Static: options,
		Follow:        request.Follower(environment.name),
		FindObstacles: request.FindObstacles,
		Overridden:    func(variable *config.Variable) bool { return f.overridden(dir, unused, variable) },
	})
	run.Conclude(graph)
	if !graph.Failed && run.BackendMayVary() {
		graph.Declarations = append(graph.Declarations, addedBackend(project.Path))
	}
	graph.Gaps = append(graph.Gaps, unread.Gaps...)
	graph.Pins = pins
	return graph
}

func unitWorkspace(run *terragrunt.Run, environment environment) string {
	name, _ := environment.values[workspaceKey].(string)
	if name == "" && environment.name == model.DefaultEnvironment {
		return run.Workspace
	}
	return name
}

// describeUnit is Environments for a unit, whose state is that of its remote_state or its backend block.
func (f *frontend) describeUnit(ctx context.Context, request engine.Request, dir *folder) []model.Environment {
	var described []model.Environment
	f.estate.Inspect(ctx, dir.path, nil, func(run *terragrunt.Run) {
		for _, environment := range unitEnvironments(dir, request.Settings) {
			found := model.Environment{Name: environment.name, Files: environment.files, Implicit: len(request.Settings.Environments) == 0}
			f.addUnitState(&found, run, dir.path, unitWorkspace(run, environment))
			described = append(described, found)
		}
	})
	return described
}

func (f *frontend) addUnitState(environment *model.Environment, run *terragrunt.Run, dir, workspace string) {
	kind, given := run.Backend()
	arguments := map[string]any{}
	switch backend := run.Root.Module.Backend; {
	case backend != nil:
		kind, arguments = run.Root.Module.BackendType(), constantArguments(backend)
		environment.Tags = workspaceTags(backend)
	case kind == "" && !run.Complete():
		return
	}
	maps.Copy(arguments, given)
	setState(environment, cmp.Or(kind, model.LocalBackend), arguments, dir, workspace)
	environment.Backend, environment.StateMayVary = f.loader.Locate(run.BackendPlace()), run.BackendMayVary()
}
