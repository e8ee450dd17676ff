package source

import (
	"errors"
	"io/fs"
	"maps"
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
		if !InForeignFolder(name) {
			view.borrowed[name] = true
		}
	}
	return &view
}

// Listing returns the tree with those of some borrowed names listed that are files, or links to files.
func (t *Tree) Listing(names []string) *Tree {
	view := *t
	listed := slices.Concat(t.files, t.templates)
	for _, name := range names {
		if t.holder(name).isWalkedFile(name) || t.leadsToFile(name) {
			listed = append(listed, name)
		}
	}
	view.classify(listed)
	return &view
}

// leadsToFile holds for a link that leads outside if the working tree lists it.
func (t *Tree) leadsToFile(name string) bool {
	info, err := t.Stat(name)
	return err == nil && info.Mode().IsRegular() || errors.Is(err, ErrOutside) && t.Installed.Has(name)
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
	if len(t.borrowed) == 0 || t.holder(dir) != t {
		return entries
	}
	lent, _ := t.Installed.listOnDisk(dir)
	for _, entry := range lent {
		if t.borrowed[path.Join(dir, entry.Name())] {
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
}
