// Package pulumi is the Pulumi front end. It runs the unchanged program, on its real SDK, against
// a resource monitor of its own.
package pulumi

import (
	"context"
	"maps"
	"path"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/hclprogram"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

type frontend struct {
	tree     *source.Tree
	options  engine.Options
	host     *language.Host
	hcl      *hclprogram.Evaluator
	packages func() []localPackage
	// slots bounds how many stacks run at once, so that none spends its deadline waiting for a core.
	slots *semaphore.Weighted
}

// New returns the front end for a tree.
func New(tree *source.Tree, options engine.Options) engine.Frontend {
	// A stack is two processes.
	slots := semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)+1) / 2)
	f := &frontend{tree: tree, options: options, host: language.NewHost(tree, options), hcl: hclprogram.New(tree, options), slots: slots}
	f.packages = sync.OnceValue(f.findPackages)
	return f
}

// Discover gives each file to the nearest project above it.
func (f *frontend) Discover() []*model.Project {
	var projects []*model.Project
	byDir := map[string]*model.Project{}
	for _, name := range f.tree.Files() {
		if dir := path.Dir(name); byDir[dir] == nil && slices.Contains(project.FileNames, path.Base(name)) && !project.IsScaffold(f.tree, name) {
			byDir[dir] = &model.Project{Tool: model.Pulumi, Path: dir}
			if p, err := project.Load(f.tree, dir); err == nil {
				byDir[dir].Language = p.Runtime
			}
			projects = append(projects, byDir[dir])
		}
	}
	if len(projects) == 0 {
		return nil
	}
	for _, name := range f.tree.Files() {
		dir := path.Dir(name)
		for byDir[dir] == nil && dir != "." {
			dir = path.Dir(dir)
		}
		if owner := byDir[dir]; owner != nil {
			owner.Files = append(owner.Files, name)
		}
	}
	for _, found := range projects {
		f.addModuleFiles(found)
	}
	return projects
}

// load returns a project and its stacks. With an error the project is blank, and still finds its stack files.
func (f *frontend) load(request engine.Request) (*project.Project, []string, error) {
	tree := f.tree.Recording(request.Reads)
	p, err := project.Load(tree, request.Project.Path)
	if err != nil {
		p = &project.Project{Tree: tree, Dir: request.Project.Path, Doc: &yamldoc.Doc{}}
	}
	return p, p.Stacks(slices.Collect(maps.Keys(request.Settings.Environments))), err
}

// Environments implements engine.Frontend.
func (f *frontend) Environments(_ context.Context, request engine.Request) []model.Environment {
	p, stacks, _ := f.load(request)
	files := p.StackFiles()
	var environments []model.Environment
	for _, name := range stacks {
		environment := model.Environment{Name: name, Implicit: len(files)+len(request.Settings.Environments) == 0}
		environment.State = model.State{Backend: model.PulumiBackend, Address: p.Name}
		if !environment.Implicit {
			environment.State.Workspace = name
		}
		if p.Name != "" {
			environment.StateName = model.StateName{Backend: model.PulumiBackend, Name: p.Name, Workspace: environment.State.Workspace}
		}
		if files[name] != "" {
			environment.Files = []string{files[name]}
		}
		environments = append(environments, environment)
	}
	return environments
}
