package terragrunt

import (
	"io/fs"
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/funcs"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A folder is where some files really are.
type folder struct {
	// foreign reads a downloaded package, and is nil for the user's own files.
	foreign *config.Loader
	dir     string
}

// A disk is the repository as it would be after `terragrunt stack generate`. Terragrunt's functions give
// absolute paths, so names are absolute here too, from a top that holds no path of this machine.
type disk struct {
	loader *config.Loader
	top    string
	// generated has, for each folder that a stack makes, the one that it is a copy of.
	generated map[string]folder
}

func newDisk(loader *config.Loader, generated map[string]folder) disk {
	top, _ := eval.Files(loader.Tree).Abs(".")
	return disk{loader: loader, top: top, generated: generated}
}

func (d disk) abs(name string) string { return path.Join(d.top, name) }

// rel returns a name from the repository's root, or if it is outside, as it is.
func (d disk) rel(abs string) string {
	if !source.Within(abs, d.top) {
		return abs
	}
	return path.Join(".", strings.TrimPrefix(abs, d.top))
}

// from resolves a name as a configuration writes it.
func from(dir, name string) string {
	if path.IsAbs(name) || strings.HasPrefix(name, "~") {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

func (d disk) loaderOf(f folder) *config.Loader {
	if f.foreign != nil {
		return f.foreign
	}
	return d.loader
}

// locate returns where a file or a folder really is.
func (d disk) locate(abs string) folder {
	name := d.rel(abs)
	for dir := name; len(d.generated) > 0 && dir != "." && dir != "/"; dir = path.Dir(dir) {
		if original, found := d.generated[dir]; found {
			return folder{original.foreign, path.Join(original.dir, strings.TrimPrefix(name, dir))}
		}
	}
	return folder{dir: name}
}

func (d disk) open(abs string) (funcs.Files, string) {
	found := d.locate(abs)
	return eval.Files(d.loaderOf(found).Tree), found.dir
}

func (d disk) stat(abs string) (fs.FileInfo, error) {
	files, name := d.open(abs)
	return files.Stat(name)
}

func (d disk) exists(abs string) bool {
	_, err := d.stat(abs)
	return err == nil
}

// configFile returns the file that a path means, which may be that of its folder.
func (d disk) configFile(abs string) string {
	if info, err := d.stat(abs); err == nil && info.IsDir() {
		if json := path.Join(abs, unitFile+".json"); d.exists(json) {
			return json
		}
		return path.Join(abs, unitFile)
	}
	return abs
}

// filesFrom is the disk as the file functions see it from a folder.
type filesFrom struct {
	*evaluation
	dir string
}

func (f filesFrom) Abs(name string) (string, error)       { return from(f.dir, name), nil }
func (f filesFrom) Stat(name string) (fs.FileInfo, error) { return f.stat(from(f.dir, name)) }

func (f filesFrom) Read(name string) ([]byte, error) {
	if found := f.locate(from(f.dir, name)); found.foreign == nil && config.IsConfigFile(name) {
		f.fragments = append(f.fragments, found.dir)
	}
	files, name := f.open(from(f.dir, name))
	return files.Read(name)
}

func (f filesFrom) List(dir string, depth int) ([]string, error) {
	files, dir := f.open(from(f.dir, dir))
	return files.List(dir, depth)
}
