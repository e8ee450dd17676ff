package helm

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// resolve reads a chart's metadata, and finds its dependencies as "helm dependency build" would leave them.
func (r *reader) resolve(c *Chart, depth int) {
	lock := r.readMetadata(c)
	r.splitSubcharts(c, depth)
	for _, dependency := range c.metadata.Dependencies {
		var found *Chart
		switch folder, isLocal := strings.CutPrefix(dependency.Repository, "file://"); {
		case c.Dir == "" || dependency.Repository == "":
		case isLocal:
			found = r.local(c, folder, depth)
		case !slices.ContainsFunc(c.subcharts, func(subchart *Chart) bool { return subchart.meets(dependency) }):
			remote := Remote{Repository: dependency.Repository, Name: dependency.Name, Version: lockedVersion(lock, dependency)}
			c.remotes = append(c.remotes, remote)
			if content, isCached := remote.cached(); isCached {
				found = r.archive(content, c.locate(dependency.Name), depth+1)
			}
		}
		if found != nil {
			c.replace(dependency, found)
		}
	}
}

func (c *Chart) meets(dependency *chart.Dependency) bool {
	return c.metadata.Name == dependency.Name && allows(dependency, c.metadata.Version)
}

func allows(dependency *chart.Dependency, version string) bool {
	return chartutil.IsCompatibleRange(cmp.Or(dependency.Version, "*"), version)
}

// replace drops what an earlier build left under a dependency's name, unless another entry asks for that version.
func (c *Chart) replace(dependency *chart.Dependency, found *Chart) {
	c.subcharts = slices.DeleteFunc(c.subcharts, func(old *Chart) bool {
		return old.meets(dependency) || old.metadata.Name == dependency.Name && !slices.ContainsFunc(c.metadata.Dependencies, old.meets)
	})
	c.subcharts = append(c.subcharts, found)
}

func (r *reader) local(c *Chart, folder string, depth int) *Chart {
	dir, err := r.tree.Resolve(path.Join(c.Dir, folder))
	if err != nil || path.IsAbs(folder) || !r.admit(c, 0, depth) {
		return nil
	}
	return r.folder(dir, depth+1)
}

func (r *reader) readMetadata(c *Chart) *chart.Lock {
	var files []*archive.BufferedFile
	for _, name := range []string{"Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock"} {
		if f := c.file(name); f != nil {
			files = append(files, &archive.BufferedFile{Name: name, Data: f.data})
		}
	}
	loaded, err := loader.LoadFiles(files)
	if err != nil {
		// A release job often writes the version in.
		own := c.file("Chart.yaml")
		certain := own != nil && own.source != "" && !isFilledInFirst(own.data) && !strings.Contains(err.Error(), "version")
		r.failure = cmp.Or(r.failure, &Failure{At: c.At, Message: err.Error(), Certain: certain})
		c.metadata = &chart.Metadata{}
		return nil
	}
	c.metadata = loaded.Metadata
	return loaded.Lock
}

// lockedVersion passes over a lock that the constraint has left behind.
func lockedVersion(lock *chart.Lock, dependency *chart.Dependency) string {
	for _, locked := range cmp.Or(lock, &chart.Lock{}).Dependencies {
		if locked != nil && locked.Name == dependency.Name && allows(dependency, locked.Version) {
			return locked.Version
		}
	}
	return dependency.Version
}

// splitSubcharts makes charts of the folders and archives in a chart's charts folder.
func (r *reader) splitSubcharts(c *Chart, depth int) {
	folders := map[string]*Chart{}
	var own []*file
	for _, f := range c.files {
		rest, inCharts := strings.CutPrefix(f.name, "charts/")
		folder, name, inFolder := strings.Cut(rest, "/")
		switch {
		case !inCharts:
			own = append(own, f)
		case strings.IndexAny(rest, "_.") == 0:
		case inFolder:
			subchart := cmp.Or(folders[folder], &Chart{At: c.At})
			subchart.files = append(subchart.files, &file{name: name, source: f.source, data: f.data, chart: subchart})
			folders[folder] = subchart
		case path.Ext(rest) == ".tgz":
			c.subcharts = append(c.subcharts, r.archive(f.data, c.locate(rest), depth+1))
		}
	}
	c.files = own
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		subchart := folders[folder]
		description := subchart.file("Chart.yaml")
		if description == nil {
			r.fail(c.At, fmt.Errorf("charts/%s has no Chart.yaml", folder))
			continue
		}
		if description.source != "" {
			subchart.Dir, subchart.At = path.Dir(description.source), description.start()
		}
		r.resolve(subchart, depth+1)
		c.subcharts = append(c.subcharts, subchart)
	}
}

// locate returns where Chart.yaml asks for a dependency, given its name, its alias or the name of its archive.
func (c *Chart) locate(name string) model.Location {
	description := c.file("Chart.yaml")
	if description == nil || description.source == "" {
		return c.At
	}
	doc, fault := yamldoc.ParseOne(description.source, description.data, yamldoc.Helm)
	index := slices.IndexFunc(c.metadata.Dependencies, func(d *chart.Dependency) bool { return d.Name == name || d.Alias == name })
	if index < 0 {
		index = slices.IndexFunc(c.metadata.Dependencies, func(d *chart.Dependency) bool { return strings.HasPrefix(name, d.Name+"-") })
	}
	if fault != nil || index < 0 {
		return c.At
	}
	return doc.Locate(model.Path{"dependencies", index, "name"})
}

// absent relies on Helm's having dropped the dependencies that are disabled, and named the others by their aliases.
func absent(built *chart.Chart, locate func(name string) model.Location) []Lack {
	var lacks []Lack
	for _, wanted := range built.Metadata.Dependencies {
		if !slices.ContainsFunc(built.Dependencies(), func(found *chart.Chart) bool { return found.Name() == wanted.Name }) {
			lacks = append(lacks, Lack{wanted.Name, locate(wanted.Name)})
		}
	}
	for _, dependency := range built.Dependencies() {
		lacks = append(lacks, absent(dependency, func(string) model.Location { return locate(dependency.Name()) })...)
	}
	return lacks
}
