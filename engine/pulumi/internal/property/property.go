// Package property holds Pulumi's values: JSON, with the four kinds below among it.
package property

import (
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Unknown is a value that a preview does not have.
type Unknown struct{}

// A Secret is a value that Pulumi encrypts. Value is Unknown if only its ciphertext is available.
type Secret struct{ Value any }

// A Reference stands for a whole resource. A component has no ID.
type Reference struct {
	URN string
	ID  any
}

// An Asset is a file or an archive, given by one of the fields path, text, uri and assets.
type Asset struct {
	Archive bool
	Fields  map[string]any
}

// Map returns a copy of a value in which change has replaced each part, the inner ones first.
func Map(value any, change func(any) any) any {
	switch v := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, item := range v {
			object[key] = Map(item, change)
		}
		value = object
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = Map(item, change)
		}
		value = list
	case Secret:
		value = Secret{Map(v.Value, change)}
	case Asset:
		v.Fields, _ = Map(v.Fields, change).(map[string]any)
		value = v
	}
	return change(value)
}

// A Leaf is a scalar, an Unknown or a Reference inside a value.
type Leaf struct {
	Path  model.Path
	Value any
	// Secret says that the leaf lies inside a Secret.
	Secret bool
}

// Leaves lists the leaves of a value, in the order of their keys.
func Leaves(value any) []Leaf { return appendLeaves(nil, Leaf{Value: value}) }

func appendLeaves(leaves []Leaf, at Leaf) []Leaf {
	switch v := at.Value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			leaves = appendLeaves(leaves, Leaf{at.Path.Child(key), v[key], at.Secret})
		}
	case []any:
		for i, item := range v {
			leaves = appendLeaves(leaves, Leaf{at.Path.Child(i), item, at.Secret})
		}
	case Secret:
		return appendLeaves(leaves, Leaf{at.Path, v.Value, true})
	case Asset:
		return appendLeaves(leaves, Leaf{at.Path, v.Fields, at.Secret})
	default:
		return append(leaves, at)
	}
	return leaves
}

// Reveal returns a value without any of its Secret wrappers, and whether it had one.
func Reveal(value any) (plain any, secret bool) {
	plain = Map(value, func(part any) any {
		if wrapped, ok := part.(Secret); ok {
			secret = true
			return wrapped.Value
		}
		return part
	})
	return plain, secret
}

// Unwrap removes the Secret wrappers around a value, but not those inside it.
func Unwrap(value any) (inner any, secret bool) {
	for {
		wrapped, ok := value.(Secret)
		if !ok {
			return value, secret
		}
		value, secret = wrapped.Value, true
	}
}

// IsUnknown reports whether a value is unknown as a whole.
func IsUnknown(value any) bool {
	inner, _ := Unwrap(value)
	_, unknown := inner.(Unknown)
	return unknown
}

// HasUnknown reports whether any part of a value is unknown.
func HasUnknown(value any) bool {
	return slices.ContainsFunc(Leaves(value), func(leaf Leaf) bool {
		reference, _ := leaf.Value.(Reference)
		return IsUnknown(leaf.Value) || IsUnknown(reference.ID)
	})
}
