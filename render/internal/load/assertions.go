package load

import (
	"path"
	"slices"
	"strings"
)

// assertionFiles returns the files in which Chainsaw and KUTTL tests say what they expect, or what
// they merge into an object. Those hold only parts of objects.
func assertionFiles(files []*file) map[string]bool {
	partial := map[string]bool{}
	var patterns []string
	for _, f := range files {
		step, rest, _ := strings.Cut(path.Base(f.name), "-")
		numbered := strings.Trim(step, "0123456789") == ""
		partial[f.name] = numbered && (strings.HasPrefix(rest, "assert") || strings.HasPrefix(rest, "errors"))
		for _, o := range f.objects {
			if o.Group() == "chainsaw.kyverno.io" {
				patterns = appendExpected(patterns, path.Dir(f.name), o.Fields, false)
			}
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

func appendExpected(patterns []string, dir string, value any, expected bool) []string {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			patterns = appendExpected(patterns, dir, item, false)
		}
	case map[string]any:
		if name, named := value["file"].(string); named && expected {
			patterns = append(patterns, path.Join(dir, name))
		}
		for key, item := range value {
			patterns = appendExpected(patterns, dir, item, slices.Contains([]string{"assert", "error", "patch", "delete"}, key))
		}
	}
	return patterns
}
