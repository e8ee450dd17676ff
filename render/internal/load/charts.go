package load

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render/internal/load/helm"
)

// readCharts returns a tree's Helm charts, less those in the charts folder of another.
func readCharts(tree *source.Tree) []*helm.Chart {
	var charts []*helm.Chart
	for _, name := range tree.Files() {
		dir := path.Dir(name)
		if path.Base(name) == "Chart.yaml" && !isInChartsFolder(tree, dir) {
			charts = append(charts, helm.Read(tree, dir))
		}
	}
	return charts
}

func isInChartsFolder(tree *source.Tree, name string) bool {
	return path.Base(path.Dir(name)) == "charts" && tree.Has(path.Join(name, "../../Chart.yaml"))
}

// packsCrossplane reports whether the archive of some chart's dependency mentions Crossplane.
func packsCrossplane(tree *source.Tree) bool {
	return slices.ContainsFunc(tree.Files(), func(name string) bool {
		if path.Ext(name) != ".tgz" || !isInChartsFolder(tree, name) {
			return false
		}
		content, _ := tree.Read(name)
		return helm.ArchiveHolds(content, mentionsCrossplane)
	})
}

// mentionedIn is a cheap test of whether a chart's text could make an object of Crossplane's.
func (g groups) mentionedIn(text []byte) bool {
	for group := range g {
		if bytes.Contains(text, []byte(group)) {
			return true
		}
	}
	return mentionsCrossplane(text)
}

// writtenIn reports whether a chart's text has an object of Crossplane's, and does not merely name one.
func (g groups) writtenIn(text []byte) bool {
	return g.mentionedIn(text) && slices.ContainsFunc(readHeaders(text), g.include)
}

// planReleases lists the ways in which the repository installs its charts. A chart that a kustomization or
// another chart installs has no release of its own, and nor has one whose output was piped in.
func (l *loader) planReleases(charts []*helm.Chart) {
	installed := map[string]bool{}
	for _, r := range l.releases {
		for _, dir := range r.chart.Folders() {
			installed[dir] = true
		}
	}
	for _, c := range charts {
		for _, dir := range c.Folders() {
			installed[dir] = installed[dir] || dir != c.Dir
		}
	}
	for _, c := range charts {
		l.remotes = append(l.remotes, c.Remotes()...)
		isPiped := slices.ContainsFunc(l.piped, func(f *file) bool { return source.Within(f.name, c.Dir) })
		if isPiped {
			l.charted[c.Dir] = true
		} else if !installed[c.Dir] && !c.IsLibrary() {
			l.releases = append(l.releases, l.releasesOf(c)...)
		}
	}
}

// environmentFile matches the values files of a chart's environments, and has the environment's name as its one group.
var environmentFile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:values[-._]([^/]+)|([^/]+)[-._]values|ci/(?:values[-._])?([^/]+?)(?:[-._]values)?|` +
		`(?:values|envs?|environments)/(?:values[-._])?([^/]+?)(?:[-._/]values)?)\.ya?ml$`)
})

// releasesOf returns a chart's release with its default values, and then one for each environment.
func (l *loader) releasesOf(c *helm.Chart) []*release {
	releases := []*release{{chart: c, environment: model.DefaultEnvironment}}
	var shared []string
	for _, file := range l.tree.Under(c.Dir) {
		inChart := strings.TrimPrefix(file, c.Dir+"/")
		match := environmentFile().FindStringSubmatch(inChart)
		if match == nil {
			continue
		}
		name := strings.Join(match[1:], "")
		isTest := strings.HasPrefix(inChart, "ci/")
		if isTest {
			name = "ci/" + name
		}
		same := slices.IndexFunc(releases, func(r *release) bool { return r.environment == name })
		switch {
		case name == "schema":
		case slices.Contains([]string{model.DefaultEnvironment, "defaults", "common", "base", "global", "shared"}, name):
			shared = append(shared, file)
		case same >= 0:
			releases[same].valuesFiles = append(releases[same].valuesFiles, file)
		default:
			isSample := isTest || slices.Contains([]string{"example", "sample", "template"}, name)
			releases = append(releases, &release{chart: c, environment: name, valuesFiles: []string{file}, sample: isSample})
		}
	}
	releases[0].others = releases[1:]
	for _, r := range releases {
		r.valuesFiles = slices.Concat(shared, r.valuesFiles)
	}
	return releases
}

// renderReleases renders the charts that concern Crossplane. Their XRDs may make others concern it.
func (l *loader) renderReleases() {
	for known := -1; known < len(l.ours); {
		known = len(l.ours)
		concerned := map[*helm.Chart]bool{}
		var rendered []*file
		for _, r := range l.releases {
			if r.file != nil {
				continue
			}
			if _, asked := concerned[r.chart]; !asked {
				concerned[r.chart] = r.chart.Holds(l.ours.mentionedIn)
			}
			if concerned[r.chart] || r.kustomization != nil && l.ours.mentionedIn(r.kustomization.text) {
				rendered = append(rendered, l.render(r))
			}
		}
		l.addGroups(rendered)
	}
}

// addReleases puts the objects of each chart that was rendered on its own into the environment of that name.
func (l *loader) addReleases() {
	for _, r := range l.releases {
		if r.file == nil || r.kustomization != nil {
			continue
		}
		r.excuse()
		index := slices.IndexFunc(l.environments, func(env *Environment) bool { return env.Name == r.environment })
		if index < 0 {
			index = len(l.environments)
			l.environments = append(l.environments, &Environment{Name: r.environment})
		}
		env := l.environments[index]
		env.releases = append(env.releases, r)
		env.addFile(r.file, l.ours)
	}
}

// isChartInput reports whether a manifest is one that a chart prints, or a template that it fills in.
func (l *loader) isChartInput(f *file) bool {
	for dir := path.Dir(f.name); f.template != nil; dir = path.Dir(dir) {
		if l.charted[dir] || dir == "." {
			return l.charted[dir]
		}
	}
	return l.charted[f.name]
}
