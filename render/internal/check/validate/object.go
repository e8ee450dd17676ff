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
		result.Facts = slices.Concat(composition(o), patchPaths(env, o), compositeType(env, o))
	case load.XR, load.Claim:
		result = written(o).validate(env)
	case load.Managed:
		result = written(o).validateWithManifest(env)
	case load.Other, load.Function, load.EnvironmentConfig:
		// These are checked where their CRD is found, and are no gap where it is not.
		if env.Type(o.File(), o.APIVersion, o.Kind) != nil {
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

// composition leaves a pipeline without steps, and a step without a name of its own or a function, to the render.
func composition(o *load.Object) []*model.Fact {
	s := written(o)
	t := schemas.Builtin("apiextensions.crossplane.io/v1", o.Kind)
	violations := s.violations(t)
	// A Composition has no v2, though an XRD has.
	if strings.HasPrefix(o.APIVersion, o.Group()+"/v2") {
		violations = append(violations, unservedVersion(o.APIVersion, []string{t.APIVersion}))
	}
	var facts []*model.Fact
	for _, v := range violations {
		ofSteps := []string{"spec.pipeline", "spec.pipeline.step", "spec.pipeline.functionRef", "spec.pipeline.functionRef.name"}
		if v.Reason == schemas.WrongType || !slices.Contains(ofSteps, v.Path.Keys().String()) {
			facts = append(facts, s.fact(v, t, o.Kind))
		}
	}
	return facts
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
