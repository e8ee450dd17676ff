package conform

import (
	"fmt"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/manifest"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// Rendered is a resource that a Composition made.
type Rendered struct {
	Address string
	Object  map[string]any
	// Source places the resource and its fields. Its file decides which definition is nearest.
	Source model.Source
	// Unknown are the fields that hold stand-ins, or that wait on state that was not observed.
	Unknown []model.Path
	// Note says how to reproduce the resource when a made-up XR rendered it.
	Note string
}

// Composed judges a rendered resource against its XRD, CRD or built-in schema.
func Composed(env *manifest.Environment, r Rendered) Result {
	return validate(env, r, "resource_violation")
}

func composite(env *manifest.Environment, o *manifest.Object) Result {
	return validate(env, Rendered{Address: o.Address(), Object: o.Fields, Source: o.Source(), Unknown: o.Unknown}, "xr_violation")
}

func validate(env *manifest.Environment, r Rendered, factKind string) Result {
	apiVersion, _ := r.Object["apiVersion"].(string)
	kind, _ := r.Object["kind"].(string)
	t := env.Type(r.Source.Location.File, apiVersion, kind)
	if t == nil {
		return Result{Gaps: []model.Gap{{
			Code: "missing-schema", Subject: apiVersion + " " + kind, Location: r.Source.Location,
			Reason: fmt.Sprintf("no schema of %s %s is at hand, so its fields were not checked", apiVersion, kind),
			Remedy: "pass the folder that holds its CRD with --schemas",
		}}}
	}
	var result Result
	for _, v := range t.Validate(r.Object, r.Unknown) {
		result.Facts = append(result.Facts, &model.Fact{
			Kind: factKind, Address: r.Address, Source: model.Source{Location: r.Source.Locate(v.Path)},
			Data: map[string]any{"kind": kind, "path": v.Path.String(), "reason": string(v.Reason), "problem": v.Problem},
		})
		result.Refused = result.Refused || v.Reason != schemas.UnknownField
	}
	return result
}
