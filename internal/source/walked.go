package source

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/iac-advisor/iac-advisor/internal/parallel"
)

// A file is read to compare it with the base, and again for each revision. These bound the memory that spares that.
const (
	maxKeptFile  = 16 << 10
	maxKeptFiles = 10_000
)

// A walkedEntry is a regular file or a folder that the walk found, and to which no link leads the
// way. Asking the disk about each step of its path again would take longer than reading it.
type walkedEntry struct {
	isFolder bool
	// entries are a folder's.
	entries []fs.DirEntry
	// content is that of a small file, once it has been read.
	content atomic.Pointer[[]byte]
}

// ForgetDisk makes a tree that is to outlive changes on disk ask the disk each time. It must be called before the tree is shared.
func (t *Tree) ForgetDisk() { t.walked = nil }

// remember lists the folders above some names, which tells their types in fewer calls than asking for each.
// It leaves out what lies behind a link, or in a folder that cannot be listed.
func (t *Tree) remember(names []string) {
	wanted := make(map[string]bool, len(names))
	for _, name := range names {
		for ; !wanted[name] && name != "."; name = path.Dir(name) {
			wanted[name] = true
		}
	}
	for level := []string{"."}; len(level) > 0 && len(wanted) > 0; {
		folders := make([]*walkedEntry, len(level))
		parallel.Times(len(level), func(i int) {
			if entries, err := t.listOnDisk(level[i]); err == nil {
				folders[i] = &walkedEntry{isFolder: true, entries: entries}
			}
		})
		var next []string
		for i, folder := range folders {
			if folder != nil {
				next = append(next, t.rememberFolder(level[i], folder, wanted)...)
			}
		}
		level = next
	}
}

// rememberFolder returns the wanted folders in it.
func (t *Tree) rememberFolder(dir string, folder *walkedEntry, wanted map[string]bool) (inner []string) {
	t.walked[dir] = folder
	for _, entry := range folder.entries {
		switch name := path.Join(dir, entry.Name()); {
		case !wanted[name] || IsForeign(entry.Name()):
		case entry.IsDir():
			inner = append(inner, name)
		case entry.Type().IsRegular():
			t.walked[name] = &walkedEntry{}
		}
	}
	return inner
}

func (t *Tree) isWalkedFile(name string) bool {
	entry := t.walked[name]
	return entry != nil && !entry.isFolder
}

// followLinks returns the name that a name leads to on the tree's own disk.
func (t *Tree) followLinks(name string) (string, error) {
	if t.walked[name] != nil {
		return name, nil
	}
	// Most other names are only looked for.
	if _, err := os.Lstat(t.Abs(name)); err != nil {
		return "", withoutPath(err)
	}
	target, err := filepath.EvalSymlinks(t.Abs(name))
	if err != nil {
		return "", withoutPath(err)
	}
	resolved, inside := t.Rel(target)
	// Git's own folder can hold the token that a CI job cloned with.
	if !inside || slices.Contains(strings.Split(resolved, "/"), ".git") {
		return "", ErrOutside
	}
	return resolved, nil
}

func (t *Tree) listOnDisk(resolved string) ([]fs.DirEntry, error) {
	if entry := t.walked[resolved]; entry != nil && entry.isFolder {
		return slices.Clone(entry.entries), nil
	}
	return os.ReadDir(t.Abs(resolved))
}

func (t *Tree) readFromDisk(resolved string) ([]byte, error) {
	entry := t.walked[resolved]
	if entry != nil && entry.content.Load() != nil {
		return slices.Clone(*entry.content.Load()), nil
	}
	content, err := readRegular(t.Abs(resolved))
	if entry != nil && err == nil && len(content) <= maxKeptFile && t.kept.Add(1) <= maxKeptFiles {
		entry.content.Store(new(slices.Clone(content)))
	}
	return content, err
}

func readRegular(abs string) ([]byte, error) {
	// Opening a pipe would wait for its writer.
	file, err := os.OpenFile(abs, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Size() > MaxFileSize:
		return nil, ErrTooLarge
	}
	content := make([]byte, info.Size())
	_, err = io.ReadFull(file, content)
	return content, err
}
