package load

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// assertionFiles returns the files in which Chainsaw and KUTTL tests say what they expect, or what
// they merge into an object. Those hold only parts of objects.
func assertionFiles(files []*file) map[string]bool {
	partial := map[string]bool{}
	var patterns []string
	byName := map[string]*file{}
	for _, f := range files {
		byName[f.name] = f
	}
	for _, f := range files {
		_, rest, _ := strings.Cut(path.Base(f.name), "-")
		partial[f.name] = isNumbered(f.name) && (strings.HasPrefix(rest, "assert") || strings.HasPrefix(rest, "errors"))
		for _, o := range f.objects {
			if o.Group() == "chainsaw.kyverno.io" {
				patterns = append(patterns, operands(o, "assert", "error", "patch", "delete")...)
				patterns = append(patterns, updates(operands(o, "apply", "create"), byName)...)
			}
		}
	}
	hasChainsawTests := len(patterns) > 0
	for _, steps := range kuttlSteps(partial) {
		patterns = append(patterns, updates(steps, byName)...)
	}
	for _, f := range files {
		// An assertion that no test names any more is still no manifest.
		if hasChainsawTests && strings.HasPrefix(path.Base(f.name), "assert") {
			partial[f.name] = true
		}
	}
	slices.Sort(patterns)
	for _, pattern := range slices.Compact(patterns) {
		partial[pattern] = true
		if !strings.Contains(pattern, "*") {
			continue
		}
		for _, f := range files {
			if matches, _ := path.Match(pattern, f.name); matches {
				partial[f.name] = true
			}
		}
	}
	return partial
}

func isNumbered(name string) bool {
	step, _, _ := strings.Cut(path.Base(name), "-")
	return strings.Trim(step, "0123456789") == ""
}

// kuttlSteps lists the other numbered files of each folder that has a numbered assertion, in order.
func kuttlSteps(isAssertion map[string]bool) map[string][]string {
	steps := map[string][]string{}
	tests := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(isAssertion)) {
		if isAssertion[name] {
			tests[path.Dir(name)] = true
		} else if isNumbered(name) {
			steps[path.Dir(name)] = append(steps[path.Dir(name)], name)
		}
	}
	maps.DeleteFunc(steps, func(dir string, _ []string) bool { return !tests[dir] })
	return steps
}

// updates returns those of a test's files that name an object which an earlier one created.
func updates(applied []string, files map[string]*file) []string {
	var later []string
	creators := map[[4]string]string{}
	for _, name := range applied {
		if files[name] == nil {
			continue
		}
		for _, o := range files[name].objects {
			// An object with no namespace goes into the test's own.
			key := [4]string{o.Group(), o.Kind, strings.TrimSuffix(o.Namespace, "($namespace)"), o.Name}
			creators[key] = cmp.Or(creators[key], name)
			if creators[key] != name {
				later = append(later, name)
			}
		}
	}
	return later
}

// operands lists the files of some of a Chainsaw test's operations, in the order of its steps.
func operands(test *Object, operations ...string) []string {
	var names []string
	var walk func(value any, wanted bool)
	walk = func(value any, wanted bool) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				walk(item, false)
			}
		case map[string]any:
			if name, named := value["file"].(string); named && wanted {
				names = append(names, path.Join(path.Dir(test.File()), name))
			}
			for _, key := range slices.Sorted(maps.Keys(value)) {
				walk(value[key], slices.Contains(operations, key))
			}
		}
	}
	walk(test.Fields, false)
	return names
}
