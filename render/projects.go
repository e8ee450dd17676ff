package render

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
)

// embeddedCode returns the files of projects' functions, each with the files of the Compositions that call it.
func (f *frontend) embeddedCode() map[string][]string {
	callers := map[string][]string{}
	for _, env := range f.repository().Environments {
		for _, o := range env.Objects {
			for _, folder := range load.EmbeddedFolders(f.tree, o) {
				for _, file := range f.tree.Under(folder) {
					callers[file] = append(callers[file], o.File())
				}
			}
		}
	}
	return callers
}

// withCallers adds to some paths the Compositions whose functions' code is under them.
func (f *frontend) withCallers(paths []string) []string {
	if len(paths) == 0 {
		return paths
	}
	all := slices.Clone(paths)
	for file, callers := range f.embeddedCode() {
		if slices.ContainsFunc(paths, func(path string) bool { return source.Within(file, path) }) {
			all = append(all, callers...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
