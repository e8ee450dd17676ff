package source

import (
	"io/fs"
	"os"
	"path/filepath"
)

// FS returns a folder on disk, inside the tree, as a file system whose links cannot leave the tree.
func (t *Tree) FS(dir string) fs.FS { return confined{t, dir} }

type confined struct {
	tree *Tree
	dir  string
}

func (c confined) Open(name string) (fs.File, error) {
	inTree, _ := c.tree.Rel(filepath.Join(c.dir, name))
	resolved, err := c.tree.Resolve(inTree)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	if c.tree.overlay[resolved] != nil {
		return c.tree.overlay.Open(resolved)
	}
	return os.Open(c.tree.holder(resolved).Abs(resolved))
}
