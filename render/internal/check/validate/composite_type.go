package validate

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// compositeType finds a compositeTypeRef that misses the kind or the referenceable version of its XRD.
func compositeType(env *load.Environment, o *load.Object) []*model.Fact {
	at := model.Path{"spec", "compositeTypeRef"}
	apiVersion, kind := o.CompositeType()
	xrd := meantXRD(env, o)
	if xrd == nil || xrd.Definition.Referenceable() == "" || slices.ContainsFunc(o.Unknown, func(path model.Path) bool { return path.HasPrefix(at) }) {
		return nil
	}
	fits := func(composition, xrd *load.Object) bool {
		apiVersion, kind := composition.CompositeType()
		return apiVersion == xrd.Definition.Referenceable() && kind == xrd.Definition.Kind
	}
	if slices.ContainsFunc(append(env.Peers(o.File(), xrd), xrd), func(other *load.Object) bool { return fits(o, other) }) {
		return nil
	}
	data := &model.CompositeTypeMismatch{Composition: o.Name, Field: "apiVersion", Got: apiVersion, Want: xrd.Definition.Referenceable()}
	if kind != xrd.Definition.Kind {
		data.Field, data.Got, data.Want = "kind", kind, xrd.Definition.Kind
	}
	data.Replaced = slices.ContainsFunc(env.Alternatives(o.File(), load.Composition), func(other *load.Object) bool { return fits(other, xrd) })
	// An XRD that has its own Compositions is not the one that a Composition elsewhere is for.
	if data.Replaced && (env.Definer(o.File(), apiVersion, kind) != xrd || env.StandsApart(o.File(), apiVersion, kind, xrd)) {
		return nil
	}
	return []*model.Fact{{Address: o.Address(), Data: data, Source: model.Source{Location: o.Locate(at.Child(data.Field))}}}
}

// meantXRD returns the XRD of a Composition's kind, or one whose kind it misspells, or nil.
func meantXRD(env *load.Environment, o *load.Object) *load.Object {
	apiVersion, kind := o.CompositeType()
	if definer := env.Definer(o.File(), apiVersion, kind); definer != nil {
		if definer.Role != load.XRD {
			return nil
		}
		return definer
	}
	group, _ := schemas.SplitAPIVersion(apiVersion)
	for _, xrd := range env.Visible(o.File(), load.XRD) {
		d := xrd.Definition
		if d != nil && d.Group == group && (suggest.SameLetters(kind, d.Kind) || suggest.OneSlip(kind, d.Kind)) {
			return xrd
		}
	}
	return nil
}
