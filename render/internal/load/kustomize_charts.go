package load

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load/helm"
)

// planInflations lists a release for each of the kustomizations' helmCharts that is in the tree or in the cache.
func (l *loader) planInflations() {
	for _, dir := range slices.Sorted(maps.Keys(l.kustomizations)) {
		k := l.kustomizations[dir]
		for i, entry := range k.spec.HelmCharts {
			at := k.doc.Locate(model.Path{"helmCharts", i, "name"})
			c := l.findChart(k, entry, at)
			if c == nil {
				k.omitChart(entry, at)
				continue
			}
			l.remotes = append(l.remotes, c.Remotes()...)
			r := &release{chart: c, kustomization: k}
			r.readEntry(entry, i)
			k.releases = append(k.releases, r)
		}
		l.releases = append(l.releases, k.releases...)
		k.spec.HelmCharts, k.spec.HelmGlobals = nil, nil
	}
}

// findChart looks where Kustomize does before it pulls a chart.
func (l *loader) findChart(k *kustomization, entry types.HelmChart, at model.Location) *helm.Chart {
	home := cmp.Or(cmp.Or(k.spec.HelmGlobals, &types.HelmGlobals{}).ChartHome, types.HelmDefaultHome)
	if entry.Repo != "" && entry.Version != "" {
		home = path.Join(home, entry.Name+"-"+entry.Version)
	}
	if dir, _, isDir, _ := k.find(path.Join(home, entry.Name)); isDir {
		return helm.Read(l.tree, dir)
	}
	if entry.Repo == "" {
		return nil
	}
	remote := helm.Remote{Repository: entry.Repo, Name: entry.Name, Version: entry.Version}
	l.remotes = append(l.remotes, remote)
	return helm.ReadRemote(remote, at)
}

func (k *kustomization) omitChart(entry types.HelmChart, at model.Location) {
	gap := model.Gap{
		Code: model.GapKustomizeHelm, Subject: "its Helm charts", Location: at, Remedy: "run: iac-advisor fetch",
		Reason: fmt.Sprintf("%s was built without the Helm chart %s, which is neither in the repository nor fetched", k.file, entry.Name),
	}
	if entry.Repo == "" {
		gap.Remedy = kustomizeRemedy(k.dir)
	}
	k.omissions = append(k.omissions, gap)
}

// readEntry puts the values in the order in which Kustomize gives them to Helm.
func (r *release) readEntry(entry types.HelmChart, index int) {
	k := r.kustomization
	read := func(reference string) *helm.Values {
		name := path.Join(k.dir, reference)
		r.valuesFiles = append(r.valuesFiles, name)
		return helm.ReadValues(k.tree, name)
	}
	var layers []*helm.Values
	if entry.ValuesFile != "" {
		layers = append(layers, read(withoutCredentials(entry.ValuesFile)))
	}
	inline := helm.InlineValues(k.doc.Sub("helmCharts", index, "valuesInline"), entry.ValuesInline)
	switch {
	case len(entry.ValuesInline) == 0:
	case entry.ValuesMerge == "replace":
		layers = []*helm.Values{inline}
	case entry.ValuesMerge == "merge" && len(layers) == 0 && r.chart.Defaults() != nil:
		layers = []*helm.Values{inline, r.chart.Defaults()}
	case entry.ValuesMerge == "merge":
		layers = append([]*helm.Values{inline}, layers...)
	default:
		layers = append(layers, inline)
	}
	for _, reference := range entry.AdditionalValuesFiles {
		layers = append(layers, read(withoutCredentials(reference)))
	}
	r.options = helm.Release{
		Name: entry.ReleaseName, Namespace: cmp.Or(entry.Namespace, k.spec.Namespace),
		KubeVersion: entry.KubeVersion, APIVersions: entry.ApiVersions, Values: layers,
	}
}

// inflate lays each of a kustomization's charts over the tree, as one more file of its resources.
func (l *loader) inflate(k *kustomization) {
	for i, r := range k.releases {
		spelling := fmt.Sprintf("./(chart %d)", i)
		name := path.Join(k.dir, spelling)
		if l.files[name] != nil {
			continue
		}
		if r.file == nil {
			l.render(r)
		}
		l.files[name] = r.file
		l.tree = l.tree.With(map[string][]byte{name: {}})
		k.resources = append(k.resources, name)
		k.spec.Resources = append(k.spec.Resources, spelling)
	}
}

// inflateConcerned leaves the kustomizations whose charts hold nothing of Crossplane's until an overlay needs them.
func (l *loader) inflateConcerned() {
	for _, k := range l.kustomizations {
		k.inflates = slices.ContainsFunc(k.releases, func(r *release) bool { return r.file != nil && r.file.concerns(l.ours) })
		if k.inflates {
			l.inflate(k)
		}
	}
}
