package source

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// Borrowing returns a copy of an earlier revision that reads some files and folders from the
// working tree, such as those that git ignores. Installed packages have their own way there.
func (t *Tree) Borrowing(names []string) *Tree {
	view := *t
	view.borrowed = map[string]bool{}
	maps.Copy(view.borrowed, t.borrowed)
	for _, name := range names {
		if !slices.ContainsFunc(strings.Split(name, "/"), IsForeign) {
			view.borrowed[name] = true
		}
	}
	return &view
}

// holder returns the tree on whose disk a name is.
func (t *Tree) holder(name string) *Tree {
	if t.borrowed[name] || hasAncestor(name, t.borrowed) {
		return t.Installed
	}
	return t
}

// withBorrowed adds what a folder borrows to its own entries.
func (t *Tree) withBorrowed(dir string, entries []fs.DirEntry) []fs.DirEntry {
	for name := range t.borrowed {
		if path.Dir(name) != dir {
			continue
		}
		if info, err := os.Lstat(t.Installed.Abs(name)); err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
}
