package load

import (
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// evidentRole is the role that the object shows without a definition.
func (o *Object) evidentRole() Role {
	switch o.Kind + "." + o.Group() {
	case "CompositeResourceDefinition.apiextensions.crossplane.io":
		return XRD
	case "Composition.apiextensions.crossplane.io":
		return Composition
	case "EnvironmentConfig.apiextensions.crossplane.io":
		return EnvironmentConfig
	case "Function.pkg.crossplane.io":
		return Function
	case "CustomResourceDefinition.apiextensions.k8s.io", "ManagedResourceDefinition.apiextensions.crossplane.io":
		return CRD
	}
	switch {
	case o.selectsComposition() && o.Namespace != "" && !o.has("spec", "crossplane"):
		return Claim
	case o.selectsComposition():
		return XR
	case schemas.LooksManaged(o.Fields):
		return Managed
	case isCrossplaneVersion(o.APIVersion):
		return Other
	}
	return Foreign
}

func (o *Object) selectsComposition() bool {
	return o.has("spec", "compositionRef", "name") || o.has("spec", "compositionSelector", "matchLabels") ||
		o.has("spec", "crossplane", "compositionRef") || o.has("spec", "crossplane", "compositionSelector")
}

func isCrossplaneVersion(apiVersion string) bool {
	group, _ := schemas.SplitAPIVersion(apiVersion)
	return strings.HasSuffix(group, ".crossplane.io") || schemas.IsProviderKind(apiVersion)
}

// resolveRole finds the XRs, claims and managed resources that only a definition shows.
func (e *Environment) resolveRole(o *Object, ours groups) {
	switch o.Role {
	case XRD, Composition, EnvironmentConfig, Function, CRD:
		return
	default:
	}
	if o.isComposed() || o.isRenderOutput() {
		o.Role = Foreign
		return
	}
	definer := e.nearestXRD(o)
	switch {
	case definer != nil && definer.Kind != o.Kind:
		o.Role = Claim
	// A kind that nothing defines in one of the repository's groups is an XR whose XRD is elsewhere,
	// or a misspelt one. Either is a gap, and must not pass for someone else's object.
	case definer != nil, ours[o.Group()] && o.Role != Managed && o.Role != Claim && e.Type(o.File(), o.APIVersion, o.Kind) == nil:
		o.Role = XR
	case o.Role == Foreign && o.has("spec", "providerConfigRef") && e.isManaged(o):
		o.Role = Managed
	}
}

func (e *Environment) nearestXRD(o *Object) *schemas.Definition {
	// Asking for a kind that only an unparsed CRD defines would parse that CRD for nothing.
	if len(e.index.definers[[2]string{o.Group(), o.Kind}])+len(e.index.packages.definitionsOf(o.Group(), o.Kind)) == 0 {
		return nil
	}
	if definer := e.Definer(o.File(), o.APIVersion, o.Kind); definer != nil && definer.Role == XRD {
		return definer.Definition
	}
	return nil
}

// isComposed reports whether a Composition makes the object. Its file is then a template, or a
// render's observed state or expected output, and nobody applies it.
func (o *Object) isComposed() bool {
	return o.has("metadata", "annotations", "crossplane.io/composition-resource-name") ||
		o.has("metadata", "annotations", "gotemplating.fn.crossplane.io/composition-resource-name")
}

// isRenderOutput reports whether the object has a status but nothing that a person asks for, as the XR
// in a render's output or in a test's expectation has.
func (o *Object) isRenderOutput() bool {
	spec, _ := o.Fields["spec"].(map[string]any)
	for field := range spec {
		if field != "resourceRefs" && field != "crossplane" {
			return false
		}
	}
	return o.Fields["status"] != nil
}

func (o *Object) has(path ...any) bool {
	_, found := model.Path(path).In(o.Fields)
	return found
}
