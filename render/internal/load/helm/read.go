package helm

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"

	"helm.sh/helm/v4/pkg/ignore"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// The limits of a chart with all its dependencies. The size is Helm's own.
const (
	maxSize  = 100 << 20
	maxFiles = 20_000
	maxDepth = 32
)

var errTooLarge = fmt.Errorf("it is past the limit of %d MiB, %d files, or %d levels of folders or subcharts", maxSize>>20, maxFiles, maxDepth)

// A reader gathers a chart and its dependencies, and keeps the first reason why Helm could not.
type reader struct {
	tree        *source.Tree
	size, files int
	failure     *Failure
	// whole asks for all of a large archive.
	whole bool
}

// Read returns the chart in a folder. Any trouble with it is told when it is rendered.
func Read(tree *source.Tree, dir string) *Chart {
	r := &reader{tree: tree}
	c := r.folder(dir, 0)
	c.failure = r.failure
	return c
}

// ReadRemote returns a chart from the cache, or nil. at is where it is asked for.
func ReadRemote(remote Remote, at model.Location) *Chart {
	content, found := remote.cached()
	if !found {
		return nil
	}
	r := &reader{}
	c := r.archive(content, at, 0)
	c.failure = r.failure
	return c
}

func (r *reader) fail(at model.Location, err error) {
	r.failure = cmp.Or(r.failure, &Failure{At: at, Message: err.Error()})
}

// admit counts a file or a folder against the limits.
func (r *reader) admit(c *Chart, size, depth int) bool {
	r.size += size
	r.files++
	if r.size > maxSize || r.files > maxFiles || depth > maxDepth {
		r.fail(c.At, errTooLarge)
		return false
	}
	return true
}

func (r *reader) folder(dir string, depth int) *Chart {
	c := &Chart{Dir: dir, At: model.Location{File: path.Join(dir, "Chart.yaml"), Line: 1, Column: 1}}
	text, _ := r.tree.Text(path.Join(dir, ignore.HelmIgnore))
	rules, err := ignore.Parse(bytes.NewReader(text))
	if err != nil {
		r.fail(c.At, fmt.Errorf("%s: %w", ignore.HelmIgnore, err))
		rules = ignore.Empty()
	}
	rules.AddDefaults()
	r.walk(c, rules, ".", depth)
	r.resolve(c, depth)
	return c
}

// walk follows links, as Helm does, but only inside the tree.
func (r *reader) walk(c *Chart, rules *ignore.Rules, folder string, depth int) {
	entries, _ := r.tree.ReadDir(path.Join(c.Dir, folder))
	for _, entry := range entries {
		f := &file{name: path.Join(folder, entry.Name()), chart: c}
		var info fs.FileInfo
		var err error
		f.source, err = r.tree.Resolve(path.Join(c.Dir, f.name))
		if err == nil {
			info, err = r.tree.Stat(f.source)
		}
		switch {
		case source.IsForeign(entry.Name()), err == nil && rules.Ignore(f.name, info):
			continue
		case err != nil:
		case !r.admit(c, int(min(info.Size(), source.MaxFileSize)), depth):
			return
		case info.IsDir():
			r.walk(c, rules, f.name, depth+1)
			continue
		default:
			f.data, err = r.tree.Read(f.source)
		}
		if err == nil {
			f.data = bytes.TrimPrefix(f.data, []byte("\uFEFF"))
			c.files = append(c.files, f)
		} else if f.isTemplate() || f.name == "values.yaml" || folder == "charts" {
			r.fail(c.At, fmt.Errorf("%s cannot be read: %w", f.name, err))
		}
	}
}
