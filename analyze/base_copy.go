package analyze

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/git"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A baseCopy is the base as a checkout like the working tree would have it. Otherwise line endings,
// filters, a sparse checkout and ignored files would all look like changes.
type baseCopy struct {
	commit string
	tree   *source.Tree
	// ignored are the files and folders that git ignores, and that only the working tree has.
	ignored []string
	// tooLarge are unchanged files that cannot be compared.
	tooLarge map[string]bool
	// complete writes out what the tree borrows, since the disk is all that a program sees.
	complete func() error
}

// copyBase also returns the files that differ from the working tree's. Unless it is to be whole, the
// copy borrows all that is the same there.
func (w *workspace) copyBase(ctx context.Context, listing *baseListing, whole bool) (*baseCopy, []source.Change, error) {
	commit := listing.commit
	if w.baseCopy != nil && w.baseCopy.commit == commit {
		return w.baseCopy, w.baseCopy.changes(w.tree, changedFiles(w.baseCopy.tree, w.tree, nil)), nil
	}
	if w.checkout == nil {
		return nil, nil, errors.New("git cannot list the repository's files")
	}
	entries := slices.DeleteFunc(listing.entries, func(entry git.Entry) bool { return w.tree.LeftOut(entry.Name) })
	base := &baseCopy{commit: commit, tooLarge: map[string]bool{}}
	var same map[string]bool
	if !whole {
		same = w.sameEntries(entries)
	}
	var err error
	base.tree, err = w.copyCommit(ctx, commit, "base", filter(entries, func(entry git.Entry) bool { return !same[entry.Name] }))
	if err != nil {
		return nil, nil, err
	}
	// Its files are yet to be converted.
	base.tree.ForgetDisk()
	base.tree, err = w.borrowSame(base.tree, entries, same)
	if err != nil {
		return nil, nil, err
	}
	base.complete = sync.OnceValue(func() error {
		_, err := w.repository.Export(ctx, filter(entries, func(entry git.Entry) bool { return same[entry.Name] }), base.tree.Root)
		return err
	})
	changes := changedFiles(base.tree, w.tree, same)
	if err := base.convert(ctx, w, changes); err != nil {
		return nil, nil, err
	}
	base.noteIgnored(w)
	w.baseCopy = base
	return base, base.changes(w.tree, changes), nil
}

// changes keeps the candidates that still differ.
func (b *baseCopy) changes(head *source.Tree, candidates []source.Change) []source.Change {
	return slices.DeleteFunc(candidates, func(change source.Change) bool {
		return b.tooLarge[change.Name] || b.tree.Has(change.Name) == head.Has(change.Name) && sameFile(b.tree, change.Name, head, change.Name)
	})
}

// convert gives a file that git calls unchanged the working tree's bytes, even if it has moved. Any
// other gets the line endings that it would have there.
func (b *baseCopy) convert(ctx context.Context, w *workspace, changes []source.Change) error {
	var before, after []string
	for _, change := range changes {
		if isPlainFile(b.tree.Abs(change.Name)) {
			before = append(before, change.Name)
		}
		if isPlainFile(w.tree.Abs(change.Name)) {
			after = append(after, change.Name)
		}
	}
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	stored, err := w.checkout.Stored(ctx, after)
	if err != nil {
		return err
	}
	// added has the files that only the working tree has, by their ids and, if converted, their extensions.
	added := map[string]string{}
	for _, name := range after {
		if !b.tree.Has(name) {
			added[stored[name].ID] = name
			if stored[name].Converted {
				added["*"+path.Ext(name)] = name
			}
		}
	}
	for _, name := range before {
		id, err := git.IDOf(b.tree.Abs(name), b.commit)
		if err != nil {
			return err
		}
		counterpart := name
		if !w.tree.Has(name) && stored[name].ID == "" {
			counterpart = cmp.Or(added[id], added["*"+path.Ext(name)])
		}
		if err := b.convertFile(name, w.tree, counterpart, stored[counterpart].ID == id, stored[counterpart].Converted); err != nil {
			return err
		}
	}
	return nil
}

func (b *baseCopy) convertFile(name string, head *source.Tree, counterpart string, unchanged, converted bool) error {
	if !unchanged && !converted {
		return nil
	}
	content, err := head.Read(counterpart)
	switch {
	case unchanged && name == counterpart && errors.Is(err, source.ErrTooLarge):
		b.tooLarge[name] = true
		b.tree = b.tree.Borrowing([]string{name})
		return nil
	case err == nil && unchanged:
		return os.WriteFile(b.tree.Abs(name), content, 0o600)
	}
	own, _ := b.tree.Read(name)
	if len(own) == 0 || !bytes.Contains(content, []byte("\r\n")) || bytes.ContainsAny(own, "\r\x00") {
		return nil
	}
	return os.WriteFile(b.tree.Abs(name), bytes.ReplaceAll(own, []byte("\n"), []byte("\r\n")), 0o600)
}

// isPlainFile is false for a link, and for a file that git could not open.
func isPlainFile(abs string) bool {
	if info, err := os.Lstat(abs); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(abs)
	return err == nil && file.Close() == nil
}
