package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// foreignFolders hold other people's code, or a tool's copies of the user's own.
var foreignFolders = []string{
	".git", ".terraform", ".terragrunt-cache", "node_modules", "__pycache__", "site-packages", ".venv",
}

// Open walks every file under a folder.
func Open(root string) (*Tree, error) { return OpenListed(root, []string{"."}) }

// OpenListed is Open for the listed files and folders alone, as git lists what it does not ignore.
func OpenListed(root string, names []string) (*Tree, error) {
	abs, err := filepath.Abs(root)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", root, withoutPath(err))
	}
	tree := &Tree{Root: abs, parsed: &sync.Map{}, walked: map[string]*walkedEntry{}, kept: &atomic.Int32{}}
	tree.Installed = tree
	tree.remember(names)
	var found, further []string
	for _, name := range names {
		if tree.isWalkedFile(name) {
			found = append(found, name)
		} else {
			further = tree.walk(path.Clean(name), further)
		}
	}
	tree.remember(further)
	tree.classify(append(found, further...))
	return tree, nil
}

// walk does not follow links to folders: what they lead to is either walked anyway, or outside.
func (t *Tree) walk(start string, found []string) []string {
	if InForeignFolder(start) {
		return found
	}
	_ = filepath.WalkDir(t.Abs(start), func(abs string, entry fs.DirEntry, err error) error {
		name, inside := t.Rel(abs)
		switch {
		case !inside:
		case errors.Is(err, fs.ErrPermission) && entry == nil:
			// Git knows of the file, so it stays listed, and reading it is a gap.
			found = append(found, name)
		case errors.Is(err, fs.ErrPermission):
			t.unreadable = append(slices.Clip(t.unreadable), name)
		case err != nil:
		case entry.IsDir() && name != "." && IsForeign(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && entry.Name() != ".git":
			found = append(found, name)
		case entry.Type()&fs.ModeSymlink != 0:
			// A link that leads outside stays listed, so that reading it is a gap and not silence.
			if info, err := os.Stat(abs); err == nil && info.Mode().IsRegular() {
				found = append(found, name)
			}
		}
		return nil
	})
	return found
}

// IsForeign reports whether a folder of that name holds other people's code, or a tool's copies.
func IsForeign(name string) bool { return slices.Contains(foreignFolders, name) }

// InForeignFolder reports whether a name is such a folder, or lies in one.
func InForeignFolder(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), IsForeign)
}

// classify sets apart virtual environments and chart templates, which are known by a file beside them.
func (t *Tree) classify(found []string) {
	slices.Sort(found)
	found = slices.Compact(found)
	t.files, t.templates = nil, nil
	environments, templates := map[string]bool{}, map[string]bool{}
	for _, name := range found {
		switch path.Base(name) {
		case "pyvenv.cfg":
			// Only its own folders, so that adding this one file cannot hide a project.
			for _, own := range []string{"bin", "etc", "include", "lib", "lib64", "share", "src", "Include", "Lib", "Scripts"} {
				environments[path.Join(path.Dir(name), own)] = true
			}
		case "Chart.yaml":
			templates[path.Join(path.Dir(name), "templates")] = true
		}
	}
	for _, name := range found {
		switch {
		case hasAncestor(name, environments):
		case hasAncestor(name, templates):
			t.templates = append(t.templates, name)
		default:
			t.files = append(t.files, name)
		}
	}
}

func hasAncestor(name string, dirs map[string]bool) bool {
	for dir := path.Dir(name); len(dirs) > 0 && dir != "."; dir = path.Dir(dir) {
		if dirs[dir] {
			return true
		}
	}
	return false
}

// Without returns the tree with fewer files listed. They can still be read.
func (t *Tree) Without(excluded func(name string) bool) *Tree {
	view := *t
	view.files = slices.DeleteFunc(slices.Clone(t.files), excluded)
	view.templates = slices.DeleteFunc(slices.Clone(t.templates), excluded)
	if t.IsWorkingTree() {
		view.Installed = &view
	}
	return &view
}

// IsWorkingTree reports whether the tree is the user's checkout, and not a copy of an earlier revision.
func (t *Tree) IsWorkingTree() bool { return t.Installed.Root == t.Root }

// Unreadable lists the folders that could not be walked, so that their files are not known.
func (t *Tree) Unreadable() []string { return t.unreadable }
