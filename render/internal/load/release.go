package load

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/shell"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/load/helm"
)

// A release is a Helm chart with the values of one environment, or of one entry in a kustomization.
type release struct {
	chart       *helm.Chart
	environment string
	valuesFiles []string
	// sample says that the values only test the chart, or show how it is used.
	sample bool
	// others are the chart's releases with values files, if this is the one with its default values.
	others []*release
	// kustomization may be nil. options are what it says about the release.
	kustomization *kustomization
	options       helm.Release

	// file holds the result, and is nil until the chart is rendered.
	file                    *file
	failed, lacksDependency bool
	// excused are the gaps that are not reported, since the chart has values files that leave none.
	excused []model.Gap
}

// inputs returns the files and folders in the tree that the release is made from.
func (r *release) inputs() []string { return slices.Concat(r.chart.Folders(), r.valuesFiles) }

func (l *loader) render(r *release) *file {
	options := r.options
	options.Incomplete = slices.ContainsFunc(r.others, func(other *release) bool { return !other.sample })
	if r.kustomization == nil {
		r.chart.Narrow(l.ours.mentionedIn)
		for _, name := range r.valuesFiles {
			options.Values = append(options.Values, helm.ReadValues(l.tree, name))
		}
	}
	output := r.chart.Render(options)
	r.file = &file{name: r.chart.At.File}
	r.failed, r.lacksDependency = output.Failure != nil, len(output.Absent) > 0
	for _, document := range output.Documents {
		l.addDocument(r, document)
	}
	for _, dir := range r.chart.Folders() {
		l.charted[dir] = true
	}
	isOurs := func(o *Object) bool { return o.IsCrossplane() || l.ours[o.Group()] }
	r.file.hasOurTemplates = slices.ContainsFunc(r.file.objects, isOurs) || r.chart.Holds(l.ours.writtenIn)
	if r.file.hasOurTemplates {
		r.addProblems(output)
	}
	return r.file
}

func (l *loader) addDocument(r *release, document *helm.Document) {
	name := document.Template
	_, isTemplate := slices.BinarySearch(l.tree.ChartTemplates(), name)
	if !isTemplate && !l.tree.Has(name) && r.kustomization == nil {
		// The configuration excludes it.
		return
	}
	docs, faults := yamldoc.Parse(name, document.Text, yamldoc.Helm)
	variants, variantFaults := yamldoc.Parse(name, document.Variant, yamldoc.Helm)
	if len(faults) > 0 && document.Variant != nil && len(variantFaults) == 0 {
		// Only a value that is left to the installer is lacking.
		docs, faults = variants, nil
	}
	for _, fault := range faults {
		fault.Location = document.Move(fault.Location)
		r.file.broken = append(r.file.broken, brokenDocument{readHeader(yamldoc.Document{Text: document.Text}), fault})
	}
	if len(docs) == 0 {
		return
	}
	if len(variants) > 0 {
		docs[0].Value = helm.WithUnknowns(docs[0].Value, variants[0].Value)
	}
	if printed := document.Move(docs[0].LocateKey(model.Path{"kind"})).File; l.files[printed] != nil {
		name = printed
		l.charted[name] = true
	}
	doc := docs[0].Moved(name, document.Move)
	if broken, found := untyped(doc); found {
		r.file.broken = append(r.file.broken, broken)
		return
	}
	for _, o := range objectsIn(doc) {
		o.release = r
		o.onlyInTest = r.sample || strings.Contains(o.Text("metadata", "annotations", "helm.sh/hook"), "test")
		r.file.objects = append(r.file.objects, o)
	}
}

func (r *release) addProblems(output *helm.Output) {
	name := cmp.Or(r.chart.Dir, "that "+r.chart.At.File+" names")
	gap := func(subject string, at model.Location, reason, remedy string) model.Gap {
		return model.Gap{
			Code: model.GapHelmChart, Subject: strings.TrimSpace(path.Base(name) + " " + subject), Location: at, Hides: []string{""},
			Reason: fmt.Sprintf("the Helm chart %s %s", name, reason), Remedy: remedy,
		}
	}
	for _, dependency := range output.Absent {
		reason := fmt.Sprintf("lacks its dependency %s, whose objects were not checked", dependency.Name)
		if output.Failure != nil {
			reason = fmt.Sprintf("lacks its dependency %s and was not rendered, so its Crossplane objects were not checked", dependency.Name)
		}
		r.file.gaps = append(r.file.gaps, gap("dependency "+dependency.Name, dependency.At, reason, "run: iac-advisor fetch"))
	}
	switch failure := output.Failure; {
	case failure != nil && failure.Certain:
		r.file.facts = append(r.file.facts, model.SyntaxError(failure.At, "Helm refuses the chart: "+failure.Message))
	case failure != nil && len(output.Absent) > 0:
		// The dependency that it lacks is the likely cause, and has its gap.
	case failure != nil:
		remedy := r.valuesRemedy()
		if failure.PastLimit || failure.At == r.chart.At {
			remedy = r.pipeRemedy()
		}
		r.file.gaps = append(r.file.gaps, gap("", failure.At, "was not rendered, so its Crossplane objects were not checked: "+failure.Message, remedy))
	case len(output.Required) > 0:
		var values []string
		for _, value := range output.Required {
			values = append(values, value.Name)
		}
		reason := fmt.Sprintf("requires a value for %s, so what depends on that was not checked", strings.Join(values, ", "))
		partial := gap("", output.Required[0].At, reason, r.valuesRemedy())
		partial.Hides = nil
		r.file.gaps = append(r.file.gaps, partial)
	}
}

func (r *release) valuesRemedy() string {
	switch {
	case r.kustomization != nil:
		return "give the values that it needs in " + r.kustomization.file
	case r.environment != model.DefaultEnvironment:
		return "give the values that it needs in " + r.valuesFiles[len(r.valuesFiles)-1]
	}
	return "give the values that it needs in " + path.Join(r.chart.Dir, "ci/test-values.yaml")
}

func (r *release) pipeRemedy() string {
	if r.kustomization != nil {
		return kustomizeRemedy(r.kustomization.dir)
	}
	return fmt.Sprintf("run: helm template %s | iac-advisor check - %[1]s", shell.Path(r.chart.Dir))
}

// excuse lets a chart's default values lack what its values files give, as a base may lack what an overlay adds.
func (r *release) excuse() {
	complete := slices.ContainsFunc(r.others, func(other *release) bool { return !other.failed })
	if complete && !r.lacksDependency {
		r.excused, r.file.gaps = r.file.gaps, nil
	}
	for _, other := range r.others {
		for _, o := range r.file.objects {
			for _, fuller := range other.file.objects {
				if fuller.Kind == o.Kind && fuller.Name == o.Name && !other.sample && o.Role != XRD && o.Role != Composition {
					o.Unknown = appendLacking(o.Unknown, model.Path{"spec"}, o.Fields["spec"], fuller.Fields["spec"])
				}
			}
		}
	}
}

// appendLacking adds the paths at which a value has nothing and a fuller one has something.
func appendLacking(paths []model.Path, at model.Path, value, fuller any) []model.Path {
	if value == nil && fuller != nil {
		return append(paths, at)
	}
	fields, isObject := value.(map[string]any)
	others, _ := fuller.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(others)) {
		if isObject {
			paths = appendLacking(paths, at.Child(key), fields[key], others[key])
		}
	}
	return paths
}

// LostCharts returns the gaps that were excused of the charts whose default values gave objects in the base
// and give none now. Those objects are not known to be deleted.
func (e *Environment) LostCharts(base *model.Graph) []model.Gap {
	var gaps []model.Gap
	for _, r := range e.releases {
		inChart := func(resource *model.Resource) bool { return source.Within(resource.Location.File, r.chart.Dir) }
		if r.failed && base != nil && slices.ContainsFunc(base.Resources, inChart) {
			gaps = append(gaps, r.excused...)
		}
	}
	return gaps
}

// Notes tells of the charts whose Crossplane objects no values turn on.
func (e *Environment) Notes() []string {
	isIdle := func(r *release) bool {
		return !r.failed && !slices.ContainsFunc(r.file.objects, (*Object).IsCrossplane)
	}
	var notes []string
	for _, r := range e.releases {
		isBusy := func(other *release) bool { return !isIdle(other) }
		if r.environment == model.DefaultEnvironment && r.file.hasOurTemplates && isIdle(r) && !slices.ContainsFunc(r.others, isBusy) {
			notes = append(notes, fmt.Sprintf("no values in the repository turn on the Crossplane objects of the Helm chart %s; a file in its ci folder can", r.chart.Dir))
		}
	}
	return notes
}
