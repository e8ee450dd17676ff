package behavior

import (
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A mapMiss is a map transform with the values that it lacks.
type mapMiss struct {
	resource  string
	patch     function.Patch
	transform function.Transform
	missing   []string
}

// eachEnumPatch visits the patches that transform one field of the XR with a fixed set of values.
func (a *Analyzer) eachEnumPatch(visit func(resource string, patch function.Patch, field *schemas.Schema)) {
	if a.composition.Type == nil {
		return
	}
	offer := func(resource string, patches []function.Patch) {
		for _, patch := range patches {
			if patch.From != function.Composite || patch.Combine || len(patch.Reads) != 1 || len(patch.Transforms) == 0 {
				continue
			}
			field, _ := a.composition.Type.Schema().At(model.ParsePath(patch.Reads[0].Path))
			if field != nil && (len(field.Enum) > 0 || field.Type == "boolean") {
				visit(resource, patch, field)
			}
		}
	}
	for _, step := range a.composition.Steps {
		offer("", step.Outline.EnvironmentPatches)
		for _, template := range step.Outline.Templates {
			offer(template.Name, template.Patches)
		}
	}
}

// checkMaps compares the keys of the maps that take an enum as it is. It needs no render.
func (a *Analyzer) checkMaps() {
	a.eachEnumPatch(func(resource string, patch function.Patch, field *schemas.Schema) {
		first := patch.Transforms[0]
		if first.Type != "map" || field.Type != "string" {
			return
		}
		var missing []string
		for _, value := range field.Enum {
			key, isText := value.(string)
			if _, mapped := first.Config[key]; isText && !mapped && a.allows(patch.Reads[0].Path, key) {
				missing = append(missing, key)
			}
		}
		if missing != nil {
			a.addMap(mapMiss{resource, patch, first, missing})
		}
	})
	for _, miss := range a.mapFailures {
		a.addMap(miss)
	}
}

// allows is false where the XRD has CEL rules and no valid XR with the value could be generated.
func (a *Analyzer) allows(field, value string) bool {
	path := model.ParsePath(field)
	for depth := range len(path) + 1 {
		if schema, _ := a.composition.Type.Schema().At(path[:depth]); schema != nil && len(schema.Rules) > 0 && len(a.distinct) > 0 {
			return slices.ContainsFunc(a.syntheticObjects, func(xr function.Object) bool {
				held, _ := path.In(xr)
				return held == value
			})
		}
	}
	return true
}

// addMapFailure records a map that fails on an enum's value, which other transforms may have
// changed on the way. It reports whether the failure is one.
func (a *Analyzer) addMapFailure(x *SimulatedXR, failure *function.Failure) (found bool) {
	a.eachEnumPatch(func(resource string, patch function.Patch, _ *schemas.Schema) {
		for _, transform := range patch.Transforms {
			if transform.Location == failure.Location && !x.Doubtful {
				found = true
				a.mapFailures = append(a.mapFailures, mapMiss{resource, patch, transform, []string{x.Redactor.Text(failure.Subject)}})
			}
		}
	})
	return found
}

func (a *Analyzer) addMap(m mapMiss) {
	a.add(nil, m.resource, m.transform.Location, &model.MapTransform{
		Field: m.patch.Reads[0].Path, Missing: m.missing, Keys: slices.Sorted(maps.Keys(m.transform.Config)),
	})
}
