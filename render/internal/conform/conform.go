// Package conform gathers the facts of the Schemas rules: how objects break their definitions.
package conform

import (
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/manifest"
)

// A Result is what was found about one object.
type Result struct {
	Facts []*model.Fact
	Gaps  []model.Gap
	// Refused says that a cluster would not accept the object, so nothing is composed from it.
	Refused bool
}

// Object judges one of an environment's objects as it is written.
func Object(env *manifest.Environment, o *manifest.Object) Result {
	switch o.Role {
	case manifest.XR, manifest.Claim:
		return composite(env, o)
	case manifest.Managed:
		return Composed(env, Rendered{Address: o.Address(), Object: o.Fields, Source: o.Source(), Unknown: o.Unknown})
	}
	return Result{}
}

// Changes compares an XRD with its namesake among the base's declarations of kind "xrd", whose
// inputs are whole XRDs. prior may be nil.
func Changes(prior *model.Graph, xrd *manifest.Object) []*model.Fact {
	return nil
}
