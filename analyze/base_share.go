package analyze

import (
	"maps"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/git"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// This file finds what the base can read from the working tree, since writing a commit out takes
// far longer than comparing it.

// sameEntries returns those of a commit's files and links that the working tree has, byte for byte.
func (w *workspace) sameEntries(entries []git.Entry) map[string]bool {
	same := map[string]bool{}
	var lock sync.Mutex
	parallel.Each(slices.Collect(slices.Chunk(entries, 100)), func(chunk []git.Entry) {
		found := filter(chunk, w.hasEntry)
		lock.Lock()
		defer lock.Unlock()
		for _, entry := range found {
			same[entry.Name] = true
		}
	})
	// A shared link is followed on the working tree's disk, so that must lead where it led in the base.
	mayMislead := func(entry git.Entry) bool {
		return !same[entry.Name] && (entry.IsLink() || !w.isInPlace(entry.Name))
	}
	if slices.ContainsFunc(entries, git.Entry.IsLink) && slices.ContainsFunc(entries, mayMislead) {
		return nil
	}
	return same
}

func (w *workspace) hasEntry(entry git.Entry) bool {
	if source.InForeignFolder(entry.Name) {
		return false
	}
	if entry.IsLink() {
		target, err := os.Readlink(w.tree.Abs(entry.Name))
		return err == nil && entry.Holds([]byte(target)) && w.isInPlace(path.Dir(entry.Name))
	}
	content, err := w.tree.Read(entry.Name)
	return err == nil && entry.Holds(content) && w.isInPlace(entry.Name)
}

// isInPlace reports whether the working tree has a name, and not through a link.
func (w *workspace) isInPlace(name string) bool {
	resolved, err := w.tree.Resolve(name)
	return err == nil && resolved == name
}

// borrowSame gives a copy of the other entries the same ones. It borrows a whole folder where it can.
func (w *workspace) borrowSame(tree *source.Tree, entries []git.Entry, same map[string]bool) (*source.Tree, error) {
	names := slices.Concat(w.checkout.Files, w.tree.Files())
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	differs := map[string]bool{".": true}
	for _, name := range names {
		for ; !same[name] && !differs[name]; name = path.Dir(name) {
			differs[name] = true
		}
	}
	borrowed, parents := map[string]bool{}, map[string]bool{}
	for name := range same {
		for !differs[path.Dir(name)] {
			name = path.Dir(name)
		}
		borrowed[name], parents[path.Dir(name)] = true, true
	}
	for dir := range parents {
		if err := os.MkdirAll(tree.Abs(dir), 0o755); err != nil {
			return nil, err
		}
	}
	return tree.Borrowing(slices.Collect(maps.Keys(borrowed))).Listing(slices.Collect(maps.Keys(same))), nil
}
