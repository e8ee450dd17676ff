package eval

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A disk is the repository as the file functions see it. Its absolute paths start at the
// repository's own folder, so that no value holds a path of this machine.
type disk struct {
	tree *source.Tree
	root string
	top  string
	// mounts are downloaded packages, by the path that init would have given them.
	mounts map[string]*source.Tree
	// assembled may be nil. download is where its package seems to be, if that is someone else's.
	assembled *Assembled
	download  string
	// archives are the absolute paths that archive_file data sources write during the plan.
	archives map[string]bool
}

func newDisk(tree *source.Tree, root string) *disk {
	top := path.Join("/", filepath.Base(tree.Installed.Root))
	return &disk{tree: tree, root: root, top: top, mounts: map[string]*source.Tree{}, archives: map[string]bool{}}
}

func (d *disk) Abs(name string) (string, error) { return d.abs(name), nil }

func (d *disk) abs(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(d.top, d.root, name)
}

func (d *disk) find(name string) (*source.Tree, string, error) {
	inTree := path.Join(d.root, name)
	if path.IsAbs(name) {
		name = path.Clean(name)
		if !source.Within(name, d.top) {
			return nil, "", errOutside
		}
		inTree = path.Join(".", strings.TrimPrefix(name, d.top))
	}
	if strings.HasPrefix(name, "~") || !filepath.IsLocal(filepath.FromSlash(inTree)) {
		return nil, "", errOutside
	}
	for mount, tree := range d.mounts {
		mount = path.Join(d.root, mount)
		if source.Within(inTree, mount) {
			return tree, path.Join(".", strings.TrimPrefix(inTree, mount)), nil
		}
	}
	if source.Within(inTree, path.Join(d.root, modules.InstallDir)) {
		return d.tree.Installed, inTree, nil
	}
	if tree, name, found := d.findAssembled(inTree); found {
		return tree, name, nil
	}
	return d.tree, inTree, nil
}

// readError tells our own limits from a missing file, which try may catch.
func readError(tree *source.Tree, name string, err error) error {
	switch {
	case errors.Is(err, source.ErrOutside):
		return errOutside
	case errors.Is(err, source.ErrTooLarge):
		return &expr.Limitation{Code: model.GapLimit, Reason: err.Error(), Remedy: "make the file smaller"}
	case errors.Is(err, fs.ErrPermission):
		return &expr.Limitation{Code: model.GapUnreadableFile, Reason: name + " cannot be read: " + err.Error(), Remedy: "make it readable"}
	case errors.Is(err, fs.ErrNotExist):
		return &missingFile{tree, name}
	}
	return err
}

var errOutside = &expr.Limitation{
	Code: model.GapOutsideRepository, Reason: "the file is outside the repository",
	Remedy: "keep the file in the repository, or pass its content in a variable",
}

// errArchive is no gap: the content is as unknown as the data source's own attributes.
var errArchive = &expr.Limitation{Code: model.GapExpression, Reason: "the plan writes the file"}

func (d *disk) Read(name string) ([]byte, error) {
	content, err := d.read(name)
	if err != nil && d.archives[d.abs(name)] {
		return nil, errArchive
	}
	return content, err
}

func (d *disk) read(name string) ([]byte, error) {
	tree, name, err := d.find(name)
	if err != nil {
		return nil, err
	}
	content, err := tree.Read(name)
	return content, readError(tree, name, err)
}

func (d *disk) Stat(name string) (fs.FileInfo, error) {
	tree, name, err := d.find(name)
	if err != nil {
		return nil, err
	}
	info, err := tree.Stat(name)
	return info, readError(tree, name, err)
}

func (d *disk) List(dir string, depth int) ([]string, error) {
	tree, dir, err := d.find(dir)
	if err != nil {
		return nil, err
	}
	if _, err := tree.Resolve(dir); errors.Is(err, source.ErrOutside) {
		return nil, errOutside
	}
	return listFiles(tree, dir, ".", depth), nil
}

// listFiles follows no link to a folder, and takes a folder that it cannot read as empty.
func listFiles(tree *source.Tree, base, dir string, depth int) []string {
	entries, _ := tree.ReadDir(path.Join(base, dir))
	var files []string
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case entry.IsDir() && depth > 1:
			files = append(files, listFiles(tree, base, name, depth-1)...)
		case entry.Type().IsRegular():
			files = append(files, name)
		case entry.Type()&fs.ModeSymlink != 0:
			if info, err := tree.Stat(path.Join(base, name)); err == nil && info.Mode().IsRegular() {
				files = append(files, name)
			}
		}
	}
	return files
}
