package static

import (
	"maps"
	"reflect"
	"slices"
)

// A visited holds the dicts that a walk has reached, since one can hold itself.
type visited map[uintptr]bool

func (seen visited) first(fields map[string]value) bool {
	id := reflect.ValueOf(fields).Pointer()
	if fields == nil || seen[id] {
		return false
	}
	seen[id] = true
	return true
}

// flattened returns what is computed from a value and from all that it holds, at any depth.
func flattened(v value, seen visited) value {
	result := derived(v)
	if seen.first(v.fields) {
		for _, key := range slices.Sorted(maps.Keys(v.fields)) {
			result = derived(result, flattened(v.fields[key], seen))
		}
	}
	return result
}

// joined returns a value that may be either of two. Of two dicts, the first takes in the second's fields.
func joined(kept, other value, seen visited) value {
	either := kept.or(other)
	if kept.fields == nil {
		return either
	}
	either.fields = kept.fields
	if seen.first(other.fields) {
		for _, key := range slices.Sorted(maps.Keys(other.fields)) {
			kept.fields[key] = joined(kept.step(key), other.fields[key], seen)
		}
	}
	return either
}

// taint notes that any field of a dict, at any depth, may have been written from a value.
func (v value) taint(from value, seen visited) {
	if from.depends == 0 || !seen.first(v.fields) {
		return
	}
	v.fields[Any] = v.fields[Any].or(from)
	for key, field := range v.fields {
		field.taint(from, seen)
		v.fields[key] = field.or(from)
	}
}

// mutate handles set, unset and the merges. It returns their target, and what they wrote to it.
func (w *walker) mutate(name string, target value, args []value) (result, written value) {
	written = derived(w.consume(Read{Type: mergedType(name)}, args...), w.control)
	key := any(Any)
	if (name == "set" || name == "unset") && len(args) > 0 {
		key = args[0].key()
	}
	for _, place := range target.places {
		w.reads.written = append(w.reads.written, place.Child(key))
	}
	w.reads.record(target, Read{Type: "object", Location: w.at})
	field, _ := key.(string)
	switch {
	case target.fields == nil:
		// Its aliases are not known, so any line may read what was written.
		w.reads.everywhere |= written.depends & onObserved
		return target.or(written).or(value{computed: true}), written
	case field != Any:
		target.fields[field] = joined(args[len(args)-1], target.step(field), visited{}).or(w.control)
	case name == "set" || name == "unset":
		target.taint(written, visited{})
	default:
		for _, source := range args {
			joined(target, source, visited{})
			target.taint(derived(source, w.control), visited{})
		}
		target.computed = true
	}
	return target, value{}
}

func mergedType(function string) string {
	if function == "set" || function == "unset" {
		return ""
	}
	return "object"
}
