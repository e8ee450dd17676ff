package tofu

import (
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A folder holds a module or a Terragrunt unit, with the other files for which it is the nearest.
type folder struct {
	path       string
	tfvars     []string
	states     []string
	terragrunt string
}

func (f *frontend) scan() map[string]*folder {
	folders := map[string]*folder{}
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	for _, name := range f.tree.Files() {
		dir := path.Dir(name)
		switch {
		case config.IsConfigFile(name):
			folders[dir] = &folder{path: dir}
			parsing.Go(func() error { f.loader.Preload(name); return nil })
		case path.Base(name) == terragruntFile && folders[dir] == nil:
			folders[dir] = &folder{path: dir}
		}
	}
	for _, name := range f.tree.Files() {
		attach(folders, name)
	}
	_ = parsing.Wait()
	return folders
}

func attach(folders map[string]*folder, name string) {
	base := path.Base(name)
	isTfvars := strings.HasSuffix(base, ".tfvars") || strings.HasSuffix(base, ".tfvars.json")
	isState := strings.HasSuffix(base, ".tfstate") || strings.Contains(base, ".tfstate.") && strings.HasSuffix(base, ".backup")
	if !isTfvars && !isState && base != terragruntFile {
		return
	}
	dir := path.Dir(name)
	for folders[dir] == nil && dir != "." {
		dir = path.Dir(dir)
	}
	switch owner := folders[dir]; {
	case owner == nil:
	case isTfvars:
		owner.tfvars = append(owner.tfvars, name)
	case isState:
		owner.states = append(owner.states, name)
	default:
		owner.terragrunt = name
	}
}

// Discover implements engine.Frontend.
func (f *frontend) Discover() []*model.Project {
	folders := f.folders()
	dirs := slices.Sorted(maps.Keys(folders))
	dirs = slices.DeleteFunc(dirs, func(dir string) bool {
		return f.tree.Has(path.Join(dir, "Pulumi.yaml")) || f.tree.Has(path.Join(dir, "Pulumi.yml")) || f.isScaffold(dir)
	})
	called := map[string]bool{}
	for _, dir := range dirs {
		for _, callee := range f.callees(dir) {
			called[callee] = true
		}
	}
	var projects []*model.Project
	covered := map[string]bool{}
	// Folders that only call each other come second: no root leads to them, but they must not go unseen.
	for _, wantCalled := range []bool{false, true} {
		for _, dir := range dirs {
			if called[dir] == wantCalled && !covered[dir] && !f.onlySharesSettings(dir, dirs) {
				projects = append(projects, f.project(folders[dir], covered))
			}
		}
	}
	slices.SortFunc(projects, func(a, b *model.Project) int { return strings.Compare(a.Path, b.Path) })
	return projects
}

// isScaffold reports whether a folder is a template of a module, which parses only once it is filled in.
func (f *frontend) isScaffold(dir string) bool {
	return slices.ContainsFunc(f.loader.Module(dir).Problems, func(problem *config.Problem) bool {
		text, _ := f.tree.Text(problem.At.Filename)
		return source.IsScaffold(text)
	})
}

// callees lists the folders of the local modules that a folder calls.
func (f *frontend) callees(dir string) []string {
	var callees []string
	for _, written := range f.loader.Module(dir).Sources() {
		if !modules.IsLocal(written) {
			continue
		}
		if callee, err := f.tree.Resolve(modules.LocalDir(dir, written)); err == nil {
			callees = append(callees, callee)
		}
	}
	return callees
}

func (f *frontend) project(dir *folder, covered map[string]bool) *model.Project {
	root := f.loader.Module(dir.path)
	files := slices.Concat(dir.tfvars, dir.states)
	for _, name := range []string{dir.terragrunt, path.Join(dir.path, lockFile)} {
		if f.tree.Has(name) {
			files = append(files, name)
		}
	}
	seen, tofuFeatures := map[string]bool{dir.path: true}, false
	for queue := []string{dir.path}; len(queue) > 0; queue = queue[1:] {
		module := f.loader.Module(queue[0])
		covered[queue[0]], files = true, append(files, module.Files...)
		tofuFeatures = tofuFeatures || module.UsesTofuFeatures()
		for _, callee := range f.callees(queue[0]) {
			if !seen[callee] {
				seen[callee], queue = true, append(queue, callee)
			}
		}
	}
	slices.Sort(files)
	onlyTakesInputs := len(root.Providers.Names) == 0 && len(dir.tfvars) == 0 && len(root.Variables.Names) > 0
	return &model.Project{
		Tool: model.OpenTofu, Path: dir.path, Files: files, Language: f.dialect(root, tofuFeatures),
		Reusable: root.Backend == nil && root.Encryption == nil && dir.terragrunt == "" && (onlyTakesInputs || f.runByTerragrunt(dir.path)),
	}
}
