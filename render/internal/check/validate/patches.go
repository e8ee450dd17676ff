package validate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A patchWalk follows the patches of one Composition.
type patchWalk struct {
	env         *load.Environment
	composition *load.Object
	composite   *schemas.Type
	// legacy marks the Resources mode, in which a write to an unknown field is dropped in silence.
	legacy bool
	// bases are the types of the resources that earlier steps made, by name.
	bases map[string]*schemas.Type
	// results hold a fact for each path that a schema lacks, and nil for a read that found its path.
	results map[string]*model.Fact
	order   []string
}

// patchPaths finds the paths that a Composition's patches read or write and that the schemas lack.
// If several XRDs are equally close, it takes the one that the patches fit best.
func patchPaths(env *load.Environment, o *load.Object) []*model.Fact {
	apiVersion, kind := o.CompositeType()
	facts := walkPatches(env, o, env.Type(o.File(), apiVersion, kind))
	definer := env.Definer(o.File(), apiVersion, kind)
	if len(facts) == 0 || definer == nil {
		return facts
	}
	_, version := schemas.SplitAPIVersion(apiVersion)
	for _, peer := range env.Peers(o.File(), definer) {
		if t := peer.Definition.Type(version, kind); t != nil && t.Schema() != nil {
			if other := walkPatches(env, o, t); len(other) < len(facts) {
				facts = other
			}
		}
	}
	return facts
}

func walkPatches(env *load.Environment, o *load.Object, composite *schemas.Type) []*model.Fact {
	w := &patchWalk{
		env: env, composition: o, legacy: usesResourcesMode(o), composite: composite,
		bases: map[string]*schemas.Type{}, results: map[string]*model.Fact{},
	}
	if w.legacy {
		w.input(model.Path{"spec"})
	}
	for _, step := range w.items(model.Path{"spec", "pipeline"}) {
		input := step.Child("input")
		if strings.HasPrefix(o.Text(input.Child("apiVersion")...), "pt.fn.crossplane.io/") {
			w.input(input)
		}
	}
	var facts []*model.Fact
	for _, key := range w.order {
		if fact := w.results[key]; fact != nil {
			facts = append(facts, fact)
		}
	}
	return facts
}

// items returns the path of each item of a list in the Composition.
func (w *patchWalk) items(path model.Path) []model.Path {
	list := function.At[[]any](w.composition.Fields, path)
	paths := make([]model.Path, len(list))
	for i := range list {
		paths[i] = path.Child(i)
	}
	return paths
}

func (w *patchWalk) text(at model.Path, steps ...any) string {
	return w.composition.Text(at.Child(steps...)...)
}

func (w *patchWalk) input(input model.Path) {
	for _, patch := range w.items(input.Child("environment", "patches")) {
		w.patch(patch, function.EnvironmentSides, nil)
	}
	sets := map[string][]model.Path{}
	for _, set := range w.items(input.Child("patchSets")) {
		sets[w.text(set, "name")] = w.items(set.Child("patches"))
	}
	for _, resource := range w.items(input.Child("resources")) {
		var patches []model.Path
		for _, patch := range w.items(resource.Child("patches")) {
			if w.text(patch, "type") == "PatchSet" {
				patches = append(patches, sets[w.text(patch, "patchSetName")]...)
			} else {
				patches = append(patches, patch)
			}
		}
		composed := w.baseType(resource, patches)
		for _, patch := range patches {
			w.patch(patch, function.ResourceSides, composed)
		}
	}
}

// baseType is nil where the schema is missing, or where a patch decides the kind.
func (w *patchWalk) baseType(resource model.Path, patches []model.Path) *schemas.Type {
	name := w.text(resource, "name")
	if kind := w.text(resource, "base", "kind"); kind != "" {
		w.bases[name] = w.env.Type(w.composition.File(), w.text(resource, "base", "apiVersion"), kind)
	}
	decidesKind := func(patch model.Path) bool {
		to := w.text(patch, "toFieldPath")
		return to == "kind" || to == "apiVersion"
	}
	if slices.ContainsFunc(patches, decidesKind) {
		w.bases[name] = nil
	}
	return w.bases[name]
}

// patch judges the write only if each read can find a value, since otherwise nothing is written.
func (w *patchWalk) patch(patch model.Path, sidesOf func(string) (from, to function.Side), composed *schemas.Type) {
	from, to := sidesOf(cmp.Or(w.text(patch, "type"), "FromCompositeFieldPath"))
	if from == "" {
		return
	}
	types := map[function.Side]*schemas.Type{function.Composite: w.composite, function.Composed: composed}
	reads := []model.Path{patch.Child("fromFieldPath")}
	if strings.HasPrefix(w.text(patch, "type"), "Combine") {
		reads = nil
		for _, variable := range w.items(patch.Child("combine", "variables")) {
			reads = append(reads, variable.Child("fromFieldPath"))
		}
	}
	readable := true
	for _, read := range reads {
		readable = w.read(read, types[from], w.text(patch, "policy", "fromFieldPath") == "Required") && readable
	}
	write := patch.Child("toFieldPath")
	if w.text(write) == "" {
		write = patch.Child("fromFieldPath")
	}
	if readable {
		w.write(write, types[to])
	}
}
