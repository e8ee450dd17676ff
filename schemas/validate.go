package schemas

import (
	"context"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// Validate returns the reasons for which the API server would refuse to create an object under
// strict field validation, in the order of their paths. The values at the unknown paths are
// stand-ins, or have yet to arrive, and cause no violation.
func (t *Type) Validate(object map[string]any, unknown []model.Path) []Violation {
	c := t.compiled()
	if c == nil {
		return nil
	}
	if name := valueAt(object, "metadata", "name"); name == nil || name == "" {
		unknown = append(slices.Clip(unknown), model.Path{"metadata", "name"})
	}
	stored, unknownFields := c.admit(object)
	if c.form == objectWithOwnStatus {
		delete(stored, "status")
	}
	violations := slices.Concat(t.checkMetadata(object), c.checkValues(stored))
	violations = append(violations, outsideWrongTypes(unknownFields, violations)...)
	if !t.native {
		violations = append(violations, c.checkExtensions(stored)...)
	}
	if !slices.ContainsFunc(violations, stopsRules) {
		violations = append(violations, c.checkRules(stored, nil, unknown)...)
	}
	return sortViolations(slices.DeleteFunc(violations, func(v Violation) bool { return v.dependsOn(unknown) }))
}

// ValidateUpdate returns the reasons for which the API server would refuse to change an object into
// another that it would accept as a new one.
func (t *Type) ValidateUpdate(before, after map[string]any, unknown []model.Path) []Violation {
	c := t.compiled()
	if c == nil {
		return nil
	}
	old, _ := c.admit(before)
	stored, _ := c.admit(after)
	if c.form == objectWithOwnStatus {
		delete(old, "status")
		delete(stored, "status")
	}
	asNew := c.checkRules(stored, nil, unknown)
	var violations []Violation
	for _, v := range c.checkRules(stored, old, unknown) {
		same := func(other Violation) bool { return other.Problem == v.Problem && slices.Equal(other.Path, v.Path) }
		if !slices.ContainsFunc(asNew, same) && !v.dependsOn(unknown) {
			v.Reason = BreaksTransition
			violations = append(violations, v)
		}
	}
	return sortViolations(violations)
}

// UnknownFields returns only the violations of that reason, for a part of an object.
func (t *Type) UnknownFields(object map[string]any, unknown []model.Path) []Violation {
	c := t.compiled()
	if c == nil {
		return nil
	}
	_, violations := c.admit(object)
	return sortViolations(slices.DeleteFunc(violations, func(v Violation) bool { return v.dependsOn(unknown) }))
}

// admit does to a copy of an object what the API server does before it validates: it drops the
// unknown fields, which it returns as violations, and the nulls, and fills in the defaults.
func (c *compiled) admit(object map[string]any) (map[string]any, []Violation) {
	stored := copyObject(object)
	pruning.Prune(stored, c.structural, c.form != fragment)
	violations := c.dropped(nil, object, stored)
	defaulting.PruneNonNullableNullsWithoutDefaults(stored, c.structural)
	defaulting.Default(stored, c.structural)
	return stored, violations
}

// dropped compares a value with its pruned copy, since the paths that pruning prints are ambiguous.
func (c *compiled) dropped(path model.Path, before, after any) []Violation {
	var violations []Violation
	schema, _ := c.schema.At(path)
	// A field with no type is the definition's fault.
	if schema != nil && schema.Type == "" && !schema.Open {
		return nil
	}
	switch before := before.(type) {
	case map[string]any:
		for key, value := range before {
			if kept, found := (model.Path{key}).In(after); found {
				violations = append(violations, c.dropped(append(path, key), value, kept)...)
			} else {
				violations = append(violations, unknownField(path, key, schema))
			}
		}
	case []any:
		for i, item := range before {
			violations = append(violations, c.dropped(append(path, i), item, valueAt(after, i))...)
		}
	}
	return violations
}

// outsideWrongTypes leaves out the fields of an object that stands where another type should.
func outsideWrongTypes(unknownFields, others []Violation) []Violation {
	mistyped := map[string]bool{}
	for _, v := range others {
		mistyped[v.Path.String()] = mistyped[v.Path.String()] || v.Reason == WrongType
	}
	return slices.DeleteFunc(unknownFields, func(v Violation) bool {
		for depth := range v.Path {
			if mistyped[v.Path[:depth].String()] {
				return true
			}
		}
		return false
	})
}

func unknownField(parent model.Path, key string, schema *Schema) Violation {
	v := Violation{Path: parent.Child(key), Reason: UnknownField, Problem: "is not in the schema"}
	if schema != nil {
		v.Choices = schema.Fields()
		v.Nearest = suggest.Nearest(key, v.Choices)
	}
	return v
}

// checkExtensions judges embedded resources, and lists that are sets or maps.
func (c *compiled) checkExtensions(object map[string]any) []Violation {
	errs := objectmeta.Validate(context.Background(), nil, object, c.structural, false)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, c.structural, object)...)
	violations := fromFieldErrors(errs, object)
	_, strays := objectmeta.CoerceWithOptions(nil, copyObject(object), c.structural, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	for _, stray := range strays {
		if path := resolvePath(stray, object); len(path) > 0 {
			key, _ := path[len(path)-1].(string)
			violations = append(violations, unknownField(path[:len(path)-1], key, objectMeta().schema))
		}
	}
	return violations
}

// stopsRules reports whether the API server runs no CEL after a violation: the rules rely on the
// schema, and would fail for the same cause.
func stopsRules(v Violation) bool {
	return v.Reason == Missing || v.Reason == WrongType || v.Reason == NotInEnum
}

func (v Violation) dependsOn(unknown []model.Path) bool {
	return slices.ContainsFunc(unknown, func(path model.Path) bool {
		switch v.Reason {
		case UnknownField:
			return len(v.Path) > len(path) && v.Path.HasPrefix(path)
		case WrongType, BreaksRule:
			return v.Path.HasPrefix(path)
		}
		return v.Path.Overlaps(path)
	})
}
