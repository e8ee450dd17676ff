package source

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// MayBeUntracked reports whether a checkout may lack a file that its users have: a .gitignore
// matches it, or it lies in a submodule or outside a sparse checkout. Patterns that take a match
// back are not followed.
func (t *Tree) MayBeUntracked(name string) bool {
	// The name may be a folder's.
	if leftOut := t.Installed.LeftOut; leftOut != nil && (leftOut(name) || leftOut(name+"/main.tf")) {
		return true
	}
	for _, line := range t.lines(".gitmodules") {
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) == "path" && Within(name, strings.TrimSpace(value)) {
			return true
		}
	}
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		for _, pattern := range t.IgnorePatterns(dir) {
			if ignores(pattern, strings.TrimPrefix(name, dir+"/")) {
				return true
			}
		}
	}
	return false
}

// IgnorePatterns lists the patterns by which a folder's .gitignore ignores files.
func (t *Tree) IgnorePatterns(dir string) []string {
	var patterns []string
	for _, line := range t.lines(path.Join(dir, ".gitignore")) {
		if line != "" && line[0] != '#' && line[0] != '!' {
			patterns = append(patterns, line)
		}
	}
	return patterns
}

func (t *Tree) lines(name string) []string {
	text, _ := t.Text(name)
	var lines []string
	for line := range strings.Lines(string(text)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func ignores(pattern, name string) bool {
	pattern = strings.TrimSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	// The last part also matches nothing, so this covers the name itself and a folder above it.
	matched, _ := doublestar.Match(strings.TrimPrefix(pattern, "/")+"/**", name)
	return matched
}
