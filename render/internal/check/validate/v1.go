package validate

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// leftovers finds what Crossplane v1 has and v2 lacks. The object is refused if it is meant for v2.
func leftovers(env *load.Environment, o *load.Object) (facts []*model.Fact, refused bool) {
	features, forV2 := v1Features(env, o)
	for _, feature := range features {
		at := o.LocateKey(feature.path)
		if feature.name == "mode" {
			at = o.Locate(feature.path)
		}
		facts = append(facts, &model.Fact{
			Address: o.Address(), Source: model.Source{Location: at},
			Data: &model.V1Leftover{Feature: feature.name, Kind: o.Kind, Name: o.Name, ForV2: forV2},
		})
		refused = refused || forV2 && feature.name == "mode"
	}
	return facts, refused
}

type feature struct {
	name string
	path model.Path
}

func v1Features(env *load.Environment, o *load.Object) (features []feature, forV2 bool) {
	switch {
	case o.Role == load.XRD && isModern(o.Definition):
		return present(o, schemas.LegacyFields...), true
	case o.Role == load.Composition:
		apiVersion, kind := o.CompositeType()
		definer := env.Definer(o.File(), apiVersion, kind)
		return compositionFeatures(o), definer != nil && isModern(definer.Definition)
	case o.Role == load.XR || o.Role == load.Claim:
		// For a v2 XRD these are unknown fields.
		if definer := env.Definer(o.File(), o.APIVersion, o.Kind); definer != nil && !isModern(definer.Definition) {
			return present(o, schemas.RemovedFields...), false
		}
	case o.Kind == "ControllerConfig" && o.Group() == "pkg.crossplane.io", o.Kind == "StoreConfig" && o.Role == load.Other:
		return []feature{{o.Kind, model.Path{"kind"}}}, false
	case o.Group() == "pkg.crossplane.io":
		features = packageFeatures(o)
		return features, len(features) > 0 && !o.IsSample() && hasOnlyModernXRDs(env)
	}
	return nil, false
}

func packageFeatures(o *load.Object) []feature {
	features := present(o, "controllerConfigRef")
	if t := schemas.Builtin(o.APIVersion, o.Kind); t != nil && slices.ContainsFunc(t.Validate(o.Fields, o.Unknown), isShortReference) {
		features = append(features, feature{"package", model.Path{"spec", "package"}})
	}
	return features
}

func isShortReference(v schemas.Violation) bool {
	return v.Reason == schemas.BreaksRule && v.Path.String() == "spec.package"
}

func hasOnlyModernXRDs(env *load.Environment) bool {
	xrds := env.Alternatives(".", load.XRD)
	return len(xrds) > 0 && !slices.ContainsFunc(xrds, func(xrd *load.Object) bool { return !isModern(xrd.Definition) })
}

// isValidInV1 reports whether Crossplane v1 accepts what v2's schema of one of its own kinds does not.
func isValidInV1(t *schemas.Type, object map[string]any, v schemas.Violation) bool {
	group, _ := schemas.SplitAPIVersion(t.APIVersion)
	if group == "pkg.crossplane.io" {
		return isShortReference(v) || v.Path.String() == "spec.controllerConfigRef"
	}
	if group != "apiextensions.crossplane.io" || t.Kind != "Composition" {
		return false
	}
	switch v.Path.String() {
	case "spec.resources", "spec.patchSets", "spec.environment", "spec.publishConnectionDetailsWithStoreConfigRef":
		return true
	case "spec.mode":
		return function.Text(object, "spec", "mode") == "Resources"
	case "spec":
		// The rule asks for a pipeline.
		return v.Reason == schemas.BreaksRule
	}
	return false
}

// isModern reports whether only Crossplane v2 can serve an XRD.
func isModern(d *schemas.Definition) bool {
	return d != nil && d.Composite && (d.V2 || d.Scope != schemas.LegacyCluster)
}

func compositionFeatures(o *load.Object) []feature {
	stores := present(o, "publishConnectionDetailsWithStoreConfigRef")
	switch {
	case !usesResourcesMode(o):
		return append(stores, present(o, "resources", "patchSets", "environment")...)
	case o.Text("spec", "mode") == "":
		return append(stores, feature{"mode", model.Path{"spec", "resources"}})
	}
	return append(stores, feature{"mode", model.Path{"spec", "mode"}})
}

// usesResourcesMode knows that the default mode was Resources in v1, and is Pipeline in v2.
func usesResourcesMode(o *load.Object) bool {
	mode := o.Text("spec", "mode")
	return mode == "Resources" || mode == "" && len(present(o, "resources")) > 0 && len(present(o, "pipeline")) == 0
}

// present returns those of some fields that the object's spec has.
func present(o *load.Object, names ...string) []feature {
	var features []feature
	for _, name := range names {
		path := model.Path{"spec", name}
		if value, _ := path.In(o.Fields); value != nil {
			features = append(features, feature{name, path})
		}
	}
	return features
}
