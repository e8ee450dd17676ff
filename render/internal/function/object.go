package function

import (
	"maps"
	"math"

	"github.com/iac-advisor/iac-advisor/internal/model"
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
	if Get[string](environment, "apiVersion") != "" || Get[string](environment, "kind") != "" {
		return environment
	}
	typed := With(environment, "apiVersion", "internal.crossplane.io/v1alpha1")
	typed["kind"] = "Environment"
	return typed
}
