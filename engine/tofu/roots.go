package tofu

import (
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

var testWords = []string{"test", "tests", "testdata", "fixture", "fixtures", "e2e", "spec", "example", "examples", "sample", "samples"}

// moduleFolders lists the folders that OpenTofu may run or call, and the callers of each.
func (f *frontend) moduleFolders() (dirs []string, callers map[string][]string) {
	dirs = slices.Sorted(maps.Keys(f.folders()))
	ofPulumi := f.pulumiFolders()
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return ofPulumi[dir] || f.isScaffold(dir) })
	callers = map[string][]string{}
	for _, dir := range dirs {
		for _, callee := range modules.LocalCallees(f.loader, dir) {
			callers[callee] = append(callers[callee], dir)
		}
	}
	return dirs, callers
}

// isRoot reports whether a folder is run by itself.
func (f *frontend) isRoot(dir *folder, callers []string) bool {
	module := f.loader.Module(dir.path)
	if dir.runByUnit && !dir.unit {
		// A backend block that leaves the state to the unit does not make a root.
		return module.Backend != nil && engine.BackendState(module.BackendType(), constantArguments(module.Backend), dir.path, "").Known()
	}
	if dir.unit || dir.listed || len(callers) == 0 || module.Backend != nil || len(dir.stack) > 0 {
		return true
	}
	environments, _ := dir.environments(engine.Settings{})
	return onlyTests(callers, dir.path) && (len(module.Providers.Names) > 0 || len(environments[0].files) > 0)
}

// onlyTests reports whether all callers of a folder are tests or examples of it, or lie inside it.
func onlyTests(callers []string, dir string) bool {
	return !slices.ContainsFunc(callers, func(caller string) bool {
		shared := source.CommonDir([]string{caller + "/main.tf", dir + "/main.tf"})
		return !hasWord(strings.TrimPrefix(caller, shared+"/"), testWords) && (dir == "." || shared != dir)
	})
}

// Tested implements engine.ModuleFinder.
func (f *frontend) Tested(dir string) *model.Project {
	dirs, callers := f.moduleFolders()
	if !slices.Contains(dirs, dir) || len(callers[dir]) == 0 || !onlyTests(callers[dir], dir) {
		return nil
	}
	project, _ := f.project(f.folders()[dir])
	return project
}

// isScaffold reports whether a folder is a template of a module, which parses only once it is filled in.
func (f *frontend) isScaffold(dir string) bool {
	return slices.ContainsFunc(f.loader.Module(dir).Problems, func(problem *config.Problem) bool {
		text, _ := f.tree.Text(problem.At.Filename)
		return source.IsScaffold(problem.At.Filename, text, problem.At.Start.Byte)
	})
}
