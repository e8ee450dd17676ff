package static

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// maxPlaces bounds the alternatives that one value is followed through.
const maxPlaces = 8

// A value is what is known of a template's expression without running it.
type value struct {
	// places are the parts of the function's request that it may be.
	places []model.Path
	// computed says that it may also be a function's result, which has fields of its own.
	computed bool
	// fields are those of a dict that the template built. All its aliases share the map, as in the template.
	fields  map[string]value
	literal any
	// kind is the schema type of a literal, a list or a dict.
	kind string
	// choices are the literals in a list, and closure is a function. Templates have neither.
	choices []value
	closure *closure
	// defaulted says that something else stands in where the places hold nothing.
	defaulted bool
	// depends and awaits tell what it was computed from, places aside.
	depends dependence
	awaits  []string
}

// step returns the value under a key or an index.
func (v value) step(key any) value {
	if name, ok := key.(string); ok {
		if field, found := v.fields[name]; found {
			return field
		}
	}
	rest := derived(v.fields[Any])
	under := value{computed: v.computed, depends: v.depends | rest.depends, awaits: union(v.awaits, rest.awaits)}
	for _, place := range v.places {
		under.places = append(under.places, place.Child(key))
	}
	return under
}

func (v value) steps(keys ...string) value {
	for _, key := range keys {
		v = v.step(key)
	}
	return v
}

// key returns the value as a step of a path.
func (v value) key() any {
	switch v.literal.(type) {
	case string, int:
		return v.literal
	}
	return Any
}

// or returns a value that may be either of two.
func (v value) or(other value) value {
	either := value{fields: v.fields, computed: v.computed || other.computed, depends: v.depends | other.depends, awaits: union(v.awaits, other.awaits)}
	if len(either.fields) == 0 && other.fields != nil {
		either.fields = other.fields
	}
	either.places = slices.Concat(v.places, other.places)
	either.places = either.places[:min(len(either.places), maxPlaces)]
	return either
}

// derived returns a value that is computed from some others, and is none of them.
func derived(from ...value) value {
	var result value
	for _, v := range from {
		result.depends |= v.depends
		result.awaits = union(result.awaits, v.awaits)
		for _, path := range v.places {
			at := classify(path)
			result.depends |= at.depends
			if at.resource != "" {
				result.awaits = union(result.awaits, []string{at.resource})
			}
		}
	}
	return result
}

func union(a, b []string) []string {
	for _, name := range b {
		if !slices.Contains(a, name) {
			a = append(slices.Clip(a), name)
		}
	}
	return a
}
