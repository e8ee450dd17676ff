package tofu

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// This file finds the tfvars files of a root module that are not under its folder.

func isTfvars(name string) bool {
	return strings.HasSuffix(name, ".tfvars") || strings.HasSuffix(name, ".tfvars.json")
}

func (d *folder) addTo(environment string, files ...string) {
	if d.elsewhere == nil {
		d.elsewhere = map[string][]string{}
	}
	for _, file := range files {
		if !slices.Contains(d.elsewhere[environment], file) {
			d.elsewhere[environment] = append(d.elsewhere[environment], file)
		}
	}
}

// addValuesElsewhere gives the roots their tfvars files from other trees, and drops the folders that only hold those.
func (f *frontend) addValuesElsewhere(folders map[string]*folder) {
	if !slices.ContainsFunc(f.tree.Files(), isTfvars) {
		return
	}
	owners, taken := map[string]*folder{}, map[string]bool{}
	var roots []*folder
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		dir := folders[name]
		for _, file := range dir.tfvars {
			owners[file] = dir
		}
		if !dir.unit && !dir.runByUnit && !onlyDeclaresVariables(f.loader.Module(name)) {
			roots = append(roots, dir)
		}
	}
	for _, root := range roots {
		for _, file := range slices.Concat(f.addLinkedValues(root), root.atlantisFiles()) {
			taken[file] = true
		}
	}
	loose := slices.DeleteFunc(slices.Clone(f.tree.Files()), func(name string) bool {
		return !isTfvars(name) || owners[name] != nil && !holdsValues(owners[name], f.loader.Module(owners[name].path))
	})
	index := indexLoose(roots, loose)
	for _, file := range loose {
		if !taken[file] {
			taken[file] = f.addLooseValues(file, index)
		}
	}
	for file, owner := range owners {
		if taken[file] && holdsValues(owner, f.loader.Module(owner.path)) {
			delete(folders, owner.path)
		}
	}
}

func holdsValues(dir *folder, module *config.Module) bool {
	return !dir.unit && !dir.runByUnit && len(dir.stack) == 0 && onlyDeclaresVariables(module)
}

func onlyDeclaresVariables(module *config.Module) bool {
	return len(module.Problems) == 0 && len(module.Blocks) == len(module.Variables.Names)
}

// addLinkedValues follows the links to folders in a root, and returns the files that it adds.
func (f *frontend) addLinkedValues(root *folder) []string {
	var added []string
	entries, _ := f.tree.ReadDir(root.path)
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink == 0 {
			continue
		}
		target, err := f.tree.Resolve(path.Join(root.path, entry.Name()))
		if err != nil || source.Within(root.path, target) || source.Within(target, root.path) {
			continue
		}
		for _, file := range f.tree.Under(target) {
			name := environmentOf(path.Join(entry.Name(), strings.TrimPrefix(file, target)))
			if isTfvars(file) && name != "" && !f.namesOtherFolder(file, root) {
				root.addTo(name, file)
				added = append(added, file)
			}
		}
	}
	return added
}

// namesOtherFolder reports whether a file is named after one of the folders beside a root.
func (f *frontend) namesOtherFolder(file string, root *folder) bool {
	other := path.Join(path.Dir(root.path), stem(file))
	return other != root.path && len(f.loader.Module(other).Files) > 0
}
