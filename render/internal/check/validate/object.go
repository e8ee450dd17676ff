// Package validate checks written and rendered objects, and the paths of patches, against XRDs and
// CRDs. Its facts are those of the Schemas rules.
package validate

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A Result is what was found about one object.
type Result struct {
	Facts []*model.Fact
	Gaps  []model.Gap
	// Refused says that a cluster would not accept the object, so nothing is composed from it.
	Refused bool
}

// Object judges one of an environment's objects as it is written.
func Object(env *load.Environment, o *load.Object) Result {
	var result Result
	switch o.Role {
	case load.XRD:
		result = definition(o)
	case load.Composition:
		result.Facts = append(patchPaths(env, o), compositeType(env, o)...)
	case load.XR, load.Claim:
		result = written(o).validate(env)
	case load.Managed:
		result = written(o).validateWithManifest(env)
	case load.Other:
		// These are checked where their CRD is found, and are no gap where it is not.
		checked := schemas.IsProviderKind(o.APIVersion) || strings.HasSuffix(o.Kind, "Usage")
		if checked && env.Type(o.File(), o.APIVersion, o.Kind) != nil {
			result = written(o).validate(env)
		}
	default:
	}
	facts, refused := leftovers(env, o)
	result.Facts = append(result.Facts, facts...)
	result.Refused = result.Refused || refused
	return result
}

func definition(xrd *load.Object) Result {
	faults := schemas.XRDFaults(xrd.Fields, xrd.Unknown)
	result := Result{Refused: slices.ContainsFunc(faults, stopsComposition)}
	for _, fault := range faults {
		result.Facts = append(result.Facts, &model.Fact{
			Address: xrd.Address(), Source: model.Source{Location: written(xrd).locate(fault)},
			Data: &model.XRDViolation{Violation: violation(fault), Name: xrd.Name, Field: schemaField(fault.Path)},
		})
	}
	return result
}

// stopsComposition is false for an unknown field: a client that is not strict drops it, and the
// rest of the object is still worth checking.
func stopsComposition(v schemas.Violation) bool { return v.Reason != schemas.UnknownField }

func violation(v schemas.Violation) model.Violation {
	data := model.Violation{
		Path: v.Path.String(), Reason: string(v.Reason), Problem: v.Problem, Want: v.Want, Got: v.Got,
		Choices: schemas.Listing(v.Choices), Nearest: v.Nearest,
	}
	if v.Reason == schemas.UnknownField && v.Nearest != "" {
		name, _ := v.Path[len(v.Path)-1].(string)
		data.Misspelt = suggest.Misspelling(name, v.Nearest, v.Choices)
	}
	return data
}

// schemaField shortens a path into an XRD's schema for a sentence:
// spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.tier.default becomes
// "the default of spec.tier".
func schemaField(path model.Path) string {
	start := slices.Index(path, "openAPIV3Schema")
	if start < 0 || start == len(path)-1 {
		return path.String()
	}
	field, rest := splitSchemaPath(path[start+1:])
	switch {
	case len(rest) == 0:
		return "the schema of " + field.String()
	case len(field) == 0:
		return "the schema's " + rest.String()
	}
	return "the " + rest.String() + " of " + field.String()
}

// splitSchemaPath returns the field that a path into a schema is about, and the keywords after it.
func splitSchemaPath(path model.Path) (field, rest model.Path) {
	for len(path) > 1 {
		switch path[0] {
		case "properties":
			field, path = append(field, path[1]), path[2:]
		case "items", "additionalProperties":
			field, path = append(field, "*"), path[1:]
		default:
			return field, path
		}
	}
	return field, path
}
