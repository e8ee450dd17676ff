package source

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A file is read to compare it with the base, and again for each revision. These bound the memory that spares that.
const (
	maxKeptFile  = 16 << 10
	maxKeptFiles = 10_000
)

// A walkedEntry is a regular file or a folder that the walk found, and to which no link leads the
// way. Asking the disk about each step of its path again would take longer than reading it.
type walkedEntry struct {
	fs.DirEntry
	// list is nil for a file.
	list func() ([]fs.DirEntry, error)
	// content is that of a small file, once it has been read.
	content atomic.Pointer[[]byte]
}

// ForgetDisk makes a tree that is to outlive changes on disk ask the disk each time. It must be called before the tree is shared.
func (t *Tree) ForgetDisk() { t.walked = nil }

func (t *Tree) rememberFile(name string, entry fs.DirEntry) {
	if t.walked != nil && t.rememberFolder(path.Dir(name)) {
		t.walked[name] = &walkedEntry{DirEntry: entry}
	}
}

// rememberFolder reports false for a link, or a folder behind one, whose files git may still list.
func (t *Tree) rememberFolder(dir string) bool {
	if t.walked[dir] != nil {
		return true
	}
	abs := t.Abs(dir)
	info, err := os.Lstat(abs)
	if err != nil || info.Mode().Type() != fs.ModeDir || dir != "." && !t.rememberFolder(path.Dir(dir)) {
		return false
	}
	t.walked[dir] = &walkedEntry{DirEntry: fs.FileInfoToDirEntry(info), list: sync.OnceValues(func() ([]fs.DirEntry, error) { return os.ReadDir(abs) })}
	return true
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

func (t *Tree) statOnDisk(resolved string) (fs.FileInfo, error) {
	if entry := t.walked[resolved]; entry != nil {
		return entry.Info()
	}
	return os.Stat(t.Abs(resolved))
}

func (t *Tree) listOnDisk(resolved string) ([]fs.DirEntry, error) {
	if entry := t.walked[resolved]; entry != nil && entry.IsDir() {
		entries, err := entry.list()
		return slices.Clone(entries), err
	}
	return os.ReadDir(t.Abs(resolved))
}

func (t *Tree) readFromDisk(resolved string) ([]byte, error) {
	entry := t.walked[resolved]
	if entry != nil && entry.content.Load() != nil {
		return slices.Clone(*entry.content.Load()), nil
	}
	content, err := os.ReadFile(t.Abs(resolved))
	if entry != nil && err == nil && len(content) <= maxKeptFile && t.kept.Add(1) <= maxKeptFiles {
		entry.content.Store(new(slices.Clone(content)))
	}
	return content, err
}
