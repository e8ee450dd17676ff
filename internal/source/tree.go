// Package source reads a repository, and never leaves it. It can lay other content over some files,
// and record what was read.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing/fstest"
)

// MaxFileSize is the size of the largest source file that is read.
const MaxFileSize = 16 << 20

// The ways in which a read is refused.
var (
	ErrOutside  = errors.New("it is outside the repository")
	ErrNotText  = errors.New("it holds NUL bytes, as UTF-16 with no byte order mark does; save it as UTF-8")
	ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxFileSize>>20)

	errNotRegular = errors.New("it is not a regular file")
)

// A Tree is one revision of a repository on disk. Names are from its root, with forward slashes.
type Tree struct {
	// Root is absolute, with its symbolic links resolved.
	Root string
	// Installed is the tree that holds the untracked packages and modules: the tree itself, or
	// the working tree for a copy of an earlier revision.
	Installed *Tree
	// LeftOut reports whether a sparse checkout leaves out a file. It may be nil.
	LeftOut func(name string) bool

	files      []string
	templates  []string
	unreadable []string
	// walked has what need not be asked of the disk again. It may be nil.
	walked map[string]*walkedEntry
	// kept counts the walked entries that were offered their content.
	kept *atomic.Int32
	// borrowed are the files and folders that are read from Installed.
	borrowed map[string]bool
	overlay  fstest.MapFS
	// parsed holds a parsedFile for each key.
	parsed *sync.Map
	// reads is nil unless the tree is Recording.
	reads *Reads
}

// Files lists, in order, every file that may belong to a project.
func (t *Tree) Files() []string { return t.Under(".") }

// ChartTemplates lists, in order, the files under the templates folders of Helm charts.
func (t *Tree) ChartTemplates() []string {
	t.reads.add(".", false)
	return t.templates
}

// Has reports whether Files lists a name.
func (t *Tree) Has(name string) bool {
	t.reads.add(name, false)
	_, found := slices.BinarySearch(t.files, name)
	return found
}

// Under lists those of Files that are in a folder, at any depth.
func (t *Tree) Under(dir string) []string {
	t.reads.add(dir, false)
	if dir == "." {
		return t.files
	}
	first, _ := slices.BinarySearch(t.files, dir+"/")
	end, _ := slices.BinarySearch(t.files, dir+string(rune('/'+1)))
	return t.files[first:end:end]
}

// Abs returns the path on disk for a name.
func (t *Tree) Abs(name string) string { return filepath.Join(t.Root, filepath.FromSlash(name)) }

// Rel returns the name for an absolute path on disk, if it is inside the tree.
func (t *Tree) Rel(abs string) (string, bool) {
	rel, err := filepath.Rel(t.Root, abs)
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	return filepath.ToSlash(rel), true
}

// Resolve follows a name's symbolic links and returns the name of what they lead to.
func (t *Tree) Resolve(name string) (string, error) {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", ErrOutside
	}
	name = path.Clean(name)
	t.reads.add(name, false)
	resolved, err := t.holder(name).followLinks(name)
	if err == nil && t.holder(resolved) != t.holder(name) {
		// A borrowed link may lead to what only the working tree has.
		resolved, err = t.holder(resolved).followLinks(resolved)
	}
	if err != nil {
		if _, found := t.overlaid(name); found && !errors.Is(err, ErrOutside) {
			return name, nil
		}
		return "", err
	}
	t.reads.add(resolved, false)
	return resolved, nil
}

// Stat describes any file or folder inside the tree, listed or not.
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	resolved, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	return t.stat(resolved)
}

func (t *Tree) stat(resolved string) (fs.FileInfo, error) {
	if info, found := t.overlaid(resolved); found {
		return info, nil
	}
	info, err := os.Stat(t.holder(resolved).Abs(resolved))
	return info, withoutPath(err)
}

// ReadDir lists any folder inside the tree.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	resolved, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	entries, err := t.holder(resolved).listOnDisk(resolved)
	entries = t.withBorrowed(resolved, entries)
	if info, found := t.overlaid(resolved); found && info.IsDir() {
		return t.withOverlay(resolved, entries), nil
	}
	return entries, withoutPath(err)
}

// Read returns the bytes of any regular file inside the tree. Its errors do not name the file.
func (t *Tree) Read(name string) ([]byte, error) {
	resolved, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	t.NoteRead(path.Clean(name), resolved)
	if info, found := t.overlaid(resolved); found {
		switch {
		case info.IsDir():
			return nil, errNotRegular
		case info.Size() > MaxFileSize:
			return nil, ErrTooLarge
		}
		return t.overlay.ReadFile(resolved)
	}
	content, err := t.holder(resolved).readFromDisk(resolved)
	return content, withoutPath(err)
}

// Text returns a file as Decode leaves it. Its errors are those of Read, ErrEncrypted and ErrNotText.
func (t *Tree) Text(name string) ([]byte, error) {
	content, err := t.Read(name)
	if err != nil {
		return nil, err
	}
	return TextOf(content)
}

// TextOf is Text for content that has been read.
func TextOf(content []byte) ([]byte, error) {
	if isEncrypted(content) {
		return nil, ErrEncrypted
	}
	text := Decode(content)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, ErrNotText
	}
	return text, nil
}

// Within reports whether name is dir or lies under it.
func Within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// Upwards yields a name and then each folder above it, the root last.
func Upwards(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		at := name
		for yield(at) && at != path.Dir(at) {
			at = path.Dir(at)
		}
	}
}

// CommonDir returns the deepest folder that holds all the files.
func CommonDir(files []string) string {
	if len(files) == 0 {
		return "."
	}
	dir := path.Dir(files[0])
	for _, file := range files[1:] {
		for !Within(file, dir) {
			dir = path.Dir(dir)
		}
	}
	return dir
}

// withoutPath keeps the machine's own paths out of messages.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
