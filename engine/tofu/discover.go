package tofu

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A folder holds a module or a Terragrunt unit, with the other files for which it is the nearest.
type folder struct {
	path   string
	tfvars []string
	states []string
	// unit says that Terragrunt runs the folder, and runByUnit that it is the source of a unit.
	unit, runByUnit bool
	// elsewhere are the tfvars files outside the folder, and atlantis its projects in atlantis.yaml, by environment.
	elsewhere map[string][]string
	atlantis  map[string]environment
	// listed says that atlantis.yaml has the folder.
	listed bool
	// stack holds the files of a Terraform Stack.
	stack []string
}

func (f *frontend) scan() map[string]*folder {
	folders := map[string]*folder{}
	var files []string
	for _, name := range f.tree.Files() {
		dir := path.Dir(name)
		switch {
		case config.IsConfigFile(name):
			folders[dir] = &folder{path: dir}
			files = append(files, name)
		case isStackFile(name) && folders[dir] == nil:
			folders[dir] = &folder{path: dir}
		}
	}
	// A shallow module is quick to read, and may be inherited.
	if !f.options.EvaluatesFew {
		parallel.Each(files, f.loader.Preload)
	}
	// Both are remembered, so what follows finds them done.
	parallel.Each(slices.Collect(maps.Keys(folders)), func(dir string) { f.loader.Module(dir).UsesTofuFeatures() })
	f.addUnits(folders)
	for _, name := range f.tree.Files() {
		attach(folders, name)
	}
	f.addAtlantisProjects(folders)
	f.addValuesElsewhere(folders)
	return folders
}

func attach(folders map[string]*folder, name string) {
	if owner := folders[path.Dir(name)]; owner != nil && isStackFile(name) {
		owner.stack = append(owner.stack, name)
		return
	}
	base := path.Base(name)
	isState := strings.HasSuffix(base, ".tfstate") || strings.Contains(base, ".tfstate.") && strings.HasSuffix(base, ".backup")
	if !isTfvars(name) && !isState {
		return
	}
	switch owner := nearestFolder(folders, name); {
	case owner == nil:
	case isTfvars(name):
		owner.tfvars = append(owner.tfvars, name)
	default:
		owner.states = append(owner.states, name)
	}
}

// nearestFolder returns the nearest folder above a file that has configuration, or nil.
func nearestFolder(folders map[string]*folder, file string) *folder {
	for dir := range source.Upwards(path.Dir(file)) {
		if folders[dir] != nil {
			return folders[dir]
		}
	}
	return nil
}

// Discover implements engine.Frontend.
func (f *frontend) Discover() []*model.Project {
	f = f.shallowly()
	folders := f.folders()
	dirs, callers := f.moduleFolders()
	projects, called := make([]*model.Project, len(dirs)), make([][]*config.Module, len(dirs))
	parallel.Times(len(dirs), func(i int) {
		if f.isRoot(folders[dirs[i]], callers[dirs[i]]) {
			projects[i], called[i] = f.project(folders[dirs[i]])
		}
	})
	covered := map[string]bool{}
	cover := func(modules []*config.Module) {
		for _, module := range modules {
			covered[module.Dir] = true
		}
	}
	cover(slices.Concat(called...))
	// No root leads to folders that only call each other, but they must not go unseen.
	for i, dir := range dirs {
		if projects[i] == nil && !covered[dir] {
			projects[i], called[i] = f.project(folders[dir])
			cover(called[i])
		}
	}
	return slices.DeleteFunc(projects, func(project *model.Project) bool { return project == nil })
}

// project also returns the modules that it runs.
func (f *frontend) project(dir *folder) (*model.Project, []*config.Module) {
	root := f.loader.Module(dir.path)
	files := slices.Concat(dir.tfvars, dir.states, dir.stack, dir.atlantisFiles())
	for _, values := range dir.elsewhere {
		files = append(files, values...)
	}
	if name := path.Join(dir.path, lockFile); f.tree.Has(name) {
		files = append(files, name)
	}
	var sources []string
	if dir.unit {
		outline := f.estate.Outline(dir.path)
		files, sources = slices.Concat(files, outline.Files, outline.Fragments), outline.Modules
	}
	called := modules.WithLocalCallees(f.loader, append([]string{dir.path}, sources...)...)
	// A Stack's components stay projects of their own, since nothing else would check them.
	for _, module := range slices.Concat(called, modules.WithLocalCallees(f.loader, f.components(dir)...)) {
		files = append(files, module.Files...)
	}
	slices.Sort(files)
	project := &model.Project{Tool: model.OpenTofu, Path: dir.path, Files: slices.Compact(files), Language: f.dialect(called), Sources: sources}
	if len(dir.stack) > 0 {
		project.Language = terraform
		return project, called
	}
	onlyTakesInputs := !root.ConfiguresProviders() && len(dir.tfvars)+len(dir.elsewhere) == 0 && !dir.listed && len(root.Variables.Names) > 0
	project.Reusable = root.Backend == nil && root.Encryption == nil && !dir.unit && (onlyTakesInputs || f.mayBeUnitSource(dir.path))
	return project, called
}
