package function

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"dario.cat/mergo"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// With returns a shallow copy of an object, with one key set.
func With(object Object, key string, value any) Object {
	changed := Shallow(object)
	changed[key] = value
	return changed
}

// Shallow returns a copy of an object's top level, which is never nil.
func Shallow(object Object) Object {
	if object == nil {
		return Object{}
	}
	return maps.Clone(object)
}

// Get returns the value under some keys, or the zero value if there is none of that type.
func Get[T any](object Object, keys ...string) T {
	var value any = object
	for _, key := range keys {
		parent, _ := value.(Object)
		value = parent[key]
	}
	typed, _ := value.(T)
	return typed
}

// Text returns the string under some keys, or "".
func Text(object Object, keys ...string) string { return Get[string](object, keys...) }

// Objects returns the items of the list under some keys. An item that is no object is nil.
func Objects(object Object, keys ...string) []Object {
	list := Get[[]any](object, keys...)
	objects := make([]Object, len(list))
	for i, item := range list {
		objects[i], _ = item.(Object)
	}
	return objects
}

// At returns the value that a path leads to, or the zero value if there is none of that type.
func At[T any](root any, path model.Path) T {
	value, _ := path.In(root)
	typed, _ := value.(T)
	return typed
}

// Group returns an object's API group.
func Group(object Object) string {
	group, _ := schemas.SplitAPIVersion(Text(object, "apiVersion"))
	return group
}

// Condition returns an object's status condition of a type, or nil.
func Condition(object Object, conditionType string) Object {
	for _, item := range Get[[]any](object, "status", "conditions") {
		if condition, _ := item.(Object); condition["type"] == conditionType {
			return condition
		}
	}
	return nil
}

// Copy returns a deep copy, with whole numbers as int64.
func Copy[T any](value T) T {
	return model.Copy(value, func(number any) any {
		if real, ok := number.(float64); ok && real == math.Trunc(real) && math.Abs(real) < 1<<63 {
			return int64(real)
		}
		return number
	})
}

// Equal is reflect.DeepEqual, but quicker on the types that an Object holds.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case Object:
		b, ok := b.(Object)
		return ok && (a == nil) == (b == nil) && (reflect.ValueOf(a).UnsafePointer() == reflect.ValueOf(b).UnsafePointer() || maps.EqualFunc(a, b, Equal))
	case []any:
		b, ok := b.([]any)
		return ok && (a == nil) == (b == nil) && slices.EqualFunc(a, b, Equal)
	case string, int64, bool:
		return a == b
	}
	return reflect.DeepEqual(a, b)
}

// Floats returns a deep copy with every number as a float64, which is how a real function
// receives them. That shows in formats and in errors.
func Floats[T any](value T) T {
	return model.Copy(value, func(number any) any {
		if whole, ok := number.(int64); ok {
			return float64(whole)
		}
		return number
	})
}

// Overlay returns base with top laid over it: objects merge, and all else replaces. It shares
// values with both and changes neither.
func Overlay(base, top Object) Object {
	merged := Shallow(base)
	for key, value := range top {
		inner, isObject := value.(Object)
		if under, wasObject := merged[key].(Object); isObject && wasObject {
			value = Overlay(under, inner)
		}
		merged[key] = value
	}
	return merged
}

// TypedEnvironment returns an environment with the kind that functions give to one that has none.
func TypedEnvironment(environment Object) Object {
	if Text(environment, "apiVersion") != "" || Text(environment, "kind") != "" {
		return environment
	}
	typed := With(environment, "apiVersion", "internal.crossplane.io/v1alpha1")
	typed["kind"] = "Environment"
	return typed
}

// Where lists, in order, the paths of the scalars that pass a test.
func Where(root any, test func(path model.Path, value any) bool) []model.Path {
	var paths []model.Path
	var walk func(value any, path model.Path)
	walk = func(value any, path model.Path) {
		switch value := value.(type) {
		case Object:
			for key, item := range value {
				walk(item, append(path, key))
			}
		case []any:
			for index, item := range value {
				walk(item, append(path, index))
			}
		default:
			if test(path, value) {
				paths = append(paths, slices.Clone(path))
			}
		}
	}
	walk(root, make(model.Path, 0, 16))
	slices.SortFunc(paths, func(a, b model.Path) int { return strings.Compare(a.String(), b.String()) })
	return paths
}

// WithPath returns an object with a value at a path. It adds the keys that are missing, but no items.
func WithPath(object Object, path model.Path, value any) Object {
	changed, _ := withPath(object, path, value).(Object)
	return changed
}

func withPath(parent any, path model.Path, value any) any {
	if len(path) == 0 {
		return value
	}
	if key, isKey := path[0].(string); isKey {
		object, _ := parent.(Object)
		return With(object, key, withPath(object[key], path[1:], value))
	}
	list, _ := parent.([]any)
	index, _ := path[0].(int)
	if index >= len(list) {
		return parent
	}
	list = slices.Clone(list)
	list[index] = withPath(list[index], path[1:], value)
	return list
}

// Merge is mergo's, whose treatment of nulls and of mismatched types shows in the result.
func Merge(base, top Object) Object {
	merged := Shallow(Copy(base))
	// It fails only on arguments of different types.
	_ = mergo.Merge(&merged, Copy(top), mergo.WithOverride)
	return merged
}
