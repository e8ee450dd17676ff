package tofu

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// alternatives makes an environment of each tfvars file that sets mostly the same variables as one beside it,
// as the files for several customers or regions do. Files that are given together set different ones.
func (f *frontend) alternatives(root *config.Module, automatic, unused []string) []environment {
	variables := map[string][]string{}
	for _, file := range unused {
		relative := strings.TrimPrefix(file, root.Dir+"/")
		if hasWord(relative, slices.Concat(exampleWords, testWords, otherWords)) {
			continue
		}
		if body, problem := f.loader.Body(file); problem == nil {
			variables[file] = slices.Collect(maps.Keys(body.Attributes))
		}
	}
	files := slices.Sorted(maps.Keys(variables))
	var found []environment
	for _, file := range files {
		hasRival := slices.ContainsFunc(files, func(other string) bool {
			return other != file && path.Dir(other) == path.Dir(file) && setsMostlyTheSame(root, variables[file], variables[other])
		})
		isTaken := slices.ContainsFunc(found, func(e environment) bool { return e.name == stem(file) })
		if hasRival && !isTaken {
			found = append(found, environment{name: stem(file), files: slices.Concat(automatic, []string{file})})
		}
	}
	slices.SortFunc(found, func(a, b environment) int { return strings.Compare(a.name, b.name) })
	return found
}

func setsMostlyTheSame(root *config.Module, names, others []string) bool {
	shared := 0
	for _, name := range names {
		if root.Variables.Get(name) != nil && slices.Contains(others, name) {
			shared++
		}
	}
	return 2*shared > max(len(names), len(others))
}
