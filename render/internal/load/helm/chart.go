// Package helm renders a chart with Helm's own engine, as "helm template" does, and tells which line
// of the chart wrote each line of the result.
package helm

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Chart is the files of a chart and of its dependencies. One goroutine renders it at a time.
type Chart struct {
	// Dir is the chart's folder in the tree. It is empty for a chart from an archive.
	Dir string
	// At stands for the chart as a whole: its Chart.yaml, or where an archive is asked for.
	At model.Location

	metadata  *chart.Metadata
	files     []*file
	subcharts []*Chart
	// packed is the chart's archive, while only the start of it has been read.
	packed []byte
	// remotes are the dependencies that its own charts folder does not hold.
	remotes []Remote
	// failure is why the chart cannot be rendered with any values.
	failure *Failure
	// values and program are made when they are first needed.
	values  *Values
	program *program
	// tracing guards what is worked out when a place is first asked for.
	tracing sync.Mutex
}

// A file is one of a chart's own.
type file struct {
	// name is from the chart's folder, and source from the tree's root. A file in an archive has no source.
	name, source string
	data         []byte
	chart        *Chart
	// weights holds its lines and keys, once some output has to be traced to a file.
	weights map[string]int
}

func (f *file) isTemplate() bool { return strings.HasPrefix(f.name, "templates/") }

func (f *file) defines() bool { return f.isTemplate() && bytes.Contains(f.data, []byte("define ")) }

func (f *file) isValues() bool {
	return !f.isTemplate() && (strings.Contains(f.name, "values") || strings.HasPrefix(f.name, "ci/"))
}

// isData reports whether a template might print the file.
func (f *file) isData() bool {
	isProse := path.Ext(f.name) == ".md"
	return !f.isTemplate() && !f.isValues() && !isProse && !strings.HasPrefix(f.name, "crds/")
}

// start returns the place of the file, or of its chart if it is in an archive.
func (f *file) start() model.Location {
	if f.source == "" {
		return f.chart.At
	}
	return model.Location{File: f.source, Line: 1, Column: 1}
}

// all returns the chart and its dependencies at any depth.
func (c *Chart) all() []*Chart {
	charts := []*Chart{c}
	for _, subchart := range c.subcharts {
		charts = append(charts, subchart.all()...)
	}
	return charts
}

func (c *Chart) allFiles() []*file {
	var files []*file
	for _, part := range c.all() {
		files = append(files, part.files...)
	}
	return files
}

func (c *Chart) file(name string) *file {
	if i := slices.IndexFunc(c.files, func(f *file) bool { return f.name == name }); i >= 0 {
		return c.files[i]
	}
	return nil
}

// IsLibrary reports whether the chart only defines templates for others.
func (c *Chart) IsLibrary() bool { return c.metadata.Type == "library" }

// Folders returns the chart's folder, and then those of its dependencies that are in the tree.
func (c *Chart) Folders() []string {
	var dirs []string
	for _, part := range c.all() {
		if part.Dir != "" {
			dirs = append(dirs, part.Dir)
		}
	}
	return dirs
}

// Remotes returns the charts that it needs from repositories, whether or not they are in the cache.
func (c *Chart) Remotes() []Remote {
	var remotes []Remote
	for _, part := range c.all() {
		remotes = append(remotes, part.remotes...)
	}
	return remotes
}

// Holds reports whether a test is true of any text that the chart or a dependency might print.
func (c *Chart) Holds(test func(text []byte) bool) bool {
	for _, part := range c.all() {
		readsFiles := slices.ContainsFunc(part.files, func(f *file) bool { return f.isTemplate() && bytes.Contains(f.data, []byte(".Files")) })
		for _, f := range part.files {
			isPrinted := f.isTemplate() && path.Ext(f.name) != ".txt" || f.isValues() || readsFiles && f.isData()
			if isPrinted && test(f.data) {
				return true
			}
		}
	}
	return false
}

// build returns the chart as Helm's engine takes it. Helm changes it while it renders.
func (c *Chart) build(p *program) (*chart.Chart, error) {
	var files []*archive.BufferedFile
	for _, f := range c.files {
		data, isRewritten := p.templates[f]
		if !isRewritten {
			data = f.data
		}
		files = append(files, &archive.BufferedFile{Name: f.name, Data: data})
	}
	built, err := loader.LoadFiles(files)
	if err != nil {
		return nil, err
	}
	for _, subchart := range c.subcharts {
		dependency, err := subchart.build(p)
		if err != nil {
			return nil, err
		}
		built.AddDependency(dependency)
	}
	return built, nil
}

// Narrow leaves out the objects of the subcharts of whose text a test is false, since those can take long or fail
// for lack of values. It leaves all if values or named templates, which any subchart may print, pass the test.
func (c *Chart) Narrow(test func(text []byte) bool) {
	c.unpack()
	if slices.ContainsFunc(c.allFiles(), func(f *file) bool { return (f.isValues() || f.defines()) && test(f.data) }) {
		return
	}
	for _, subchart := range c.all()[1:] {
		if !subchart.Holds(test) {
			subchart.files = slices.DeleteFunc(subchart.files, func(f *file) bool {
				return f.name == "values.schema.json" || f.isTemplate() && !f.defines()
			})
		}
	}
}
