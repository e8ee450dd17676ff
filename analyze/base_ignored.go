package analyze

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/source"
)

// This file gives the base the files that git ignores, which a checkout of it would have too.

// noteIgnored takes for ignored what the working tree has and git does not list. Asking git would have it walk the tree again.
func (b *baseCopy) noteIgnored(w *workspace) {
	// It is true for what git lists, and false for the folders above that.
	listed := make(map[string]bool, len(w.checkout.Files))
	for _, name := range w.checkout.Files {
		name = path.Clean(name)
		listed[name] = true
		for dir := range source.Upwards(path.Dir(name)) {
			if _, seen := listed[dir]; seen {
				break
			}
			listed[dir] = false
		}
	}
	b.findIgnored(w.tree, ".", listed)
	// An ignored file is listed only if the user names it.
	named := map[string][]byte{}
	for _, name := range w.paths {
		if w.tree.Has(name) && slices.ContainsFunc(b.ignored, func(ignored string) bool { return source.Within(name, ignored) }) {
			named[name], _ = w.tree.Read(name)
		}
	}
	if len(named) > 0 {
		b.tree = b.tree.With(named)
	}
}

func (b *baseCopy) findIgnored(head *source.Tree, dir string, listed map[string]bool) {
	entries, _ := head.ReadDir(dir)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch isListed, leadsToListed := listed[name]; {
		case isListed || name == ".git":
		case !leadsToListed && b.lacks(name):
			b.ignored = append(b.ignored, name)
		case entry.IsDir():
			b.findIgnored(head, name, listed)
		}
	}
}

func (b *baseCopy) lacks(name string) bool {
	_, err := os.Lstat(b.tree.Abs(name))
	return errors.Is(err, fs.ErrNotExist)
}

// maxLentFiles is the most that an ignored folder may hold to be copied. A larger one is a build's or a tool's.
const maxLentFiles = 50

// lendToPrograms copies ignored files to the base's disk, which is all that a program sees. It leaves
// out code: built from the working tree, that would make the base's program the same as the change's.
func (b *baseCopy) lendToPrograms(head *source.Tree) {
	root, err := os.OpenRoot(b.tree.Root)
	if err != nil {
		return
	}
	defer func() { _ = root.Close() }()
	for _, entry := range b.ignored {
		for _, name := range dataFiles(head, entry) {
			// A program that misses the file fails, and that is a gap.
			if content, err := head.Read(name); err == nil && root.MkdirAll(path.Dir(name), 0o700) == nil {
				_ = root.WriteFile(name, content, 0o600)
			}
		}
	}
}

// dataFiles lists a file, or a folder's files. It returns none if there are too many, or if one is code.
func dataFiles(tree *source.Tree, start string) []string {
	var files []string
	code := []string{".js", ".mjs", ".cjs", ".ts", ".py", ".pyc", ".go", ".dll", ".jar", ".class", ".exe"}
	err := filepath.WalkDir(tree.Abs(start), func(abs string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil || source.IsForeign(entry.Name()) || len(files) == maxLentFiles {
			return fs.ErrInvalid
		}
		if entry.IsDir() {
			return nil
		}
		if info.Mode()&0o111 != 0 || slices.Contains(code, path.Ext(abs)) {
			return fs.ErrInvalid
		}
		name, _ := tree.Rel(abs)
		files = append(files, name)
		return nil
	})
	if err != nil {
		return nil
	}
	return files
}
