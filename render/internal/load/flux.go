package load

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// A fluxPatch is an edit that a Flux Kustomization makes in the cluster, to the objects of a folder.
// Which repository that folder is in is not known, so the edit is not made: what it writes is unknown.
type fluxPatch struct {
	edit
	dir string
}

func fluxPatches(files map[string]*file) []fluxPatch {
	var patches []fluxPatch
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, o := range files[name].objects {
			if o.Group() == "kustomize.toolkit.fluxcd.io" {
				patches = append(patches, patchesOf(o)...)
			}
		}
	}
	return patches
}

func patchesOf(o *Object) []fluxPatch {
	var patches []fluxPatch
	dir := path.Join(".", o.Text("spec", "path"))
	for i := 0; o.has("spec", "patches", i); i++ {
		var target *types.Selector
		if o.has("spec", "patches", i, "target") {
			target = &types.Selector{}
			target.Kind, target.Name = o.Text("spec", "patches", i, "target", "kind"), o.Text("spec", "patches", i, "target", "name")
		}
		docs, _ := yamldoc.Parse(o.File(), []byte(o.Text("spec", "patches", i, "patch")), yamldoc.Core)
		for _, doc := range docs {
			for _, e := range editsIn(doc, target) {
				patches = append(patches, fluxPatch{e, dir})
			}
		}
	}
	return patches
}

// patchedByFlux returns the fields of an object's spec that a Flux Kustomization may set.
func patchedByFlux(patches []fluxPatch, o *Object) []model.Path {
	var paths []model.Path
	for _, patch := range patches {
		covered := source.Within(o.File(), patch.dir) || source.Within(o.environment.kustomization, patch.dir)
		if !covered || !patch.selects(o.Kind, o.Name) {
			continue
		}
		// What a patch writes into a list may move its items, so the whole list is unknown.
		var at model.Path
		for _, step := range patch.at {
			if _, err := strconv.Atoi(step); err == nil || step == "-" {
				break
			}
			at = append(at, step)
		}
		if len(at) < len(patch.at) {
			paths = append(paths, at)
		} else {
			paths = appendLeaves(paths, at, patch.doc.Value)
		}
	}
	return slices.DeleteFunc(paths, func(path model.Path) bool { return !strings.HasPrefix(path.String(), "spec.") })
}

func appendLeaves(paths []model.Path, at model.Path, value any) []model.Path {
	object, isObject := value.(map[string]any)
	if !isObject {
		return append(paths, at)
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		paths = appendLeaves(paths, at.Child(key), object[key])
	}
	return paths
}
