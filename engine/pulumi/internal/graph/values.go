package graph

import (
	"maps"
	"reflect"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// absent is the twin of a value that only one run has.
type absent struct{}

// codeInput holds a dynamic provider's serialized code, which is too long to show and holds paths.
const codeInput = "__provider"

// A subject is a resource or an export whose values are read.
type subject struct {
	address, name string
	source        model.Source
	// owner and entry are nil for an export, and entry for a type that the catalog lacks.
	owner *instance
	entry *catalog.Entry
}

// A reader walks a subject's values beside their twins from a run with other placeholders.
type reader struct {
	*Builder
	subject
	inputs map[string]any
	values model.Values
	// unexplained caches unexplainedDependencies by input.
	unexplained map[string][]string
}

func (b *Builder) newReader(s subject) *reader {
	return &reader{Builder: b, subject: s, unexplained: map[string][]string{}}
}

func (r *reader) readAll(inputs map[string]any, twin any) model.Values {
	r.inputs = r.flatten(inputs).(map[string]any)
	r.values.Inputs = r.readObject(nil, r.inputs, r.flatten(twin))
	for _, leaf := range property.Leaves(r.inputs) {
		if text, isText := leaf.Value.(string); isText && leaf.Path[0] != codeInput {
			r.noteWarning(leaf.Path, text)
			r.noteGenerated(leaf.Path, text)
		}
	}
	return r.values
}

func (r *reader) read(path model.Path, value, twin any) any {
	value, marked := property.Unwrap(value)
	twin, _ = property.Unwrap(twin)
	switch {
	case value == nil && r.alike(value, twin):
		return nil
	case marked || r.entry != nil && catalog.Covers(r.entry.Secrets, path):
		if !r.same(value, twin) {
			r.addUnknown(path, value, nil)
		}
		r.addSecret(path, value, twin, true)
		return nil
	case !r.alike(value, twin) || path[0] == codeInput:
		var outline *model.Outline
		if !r.addSecret(path, value, twin, false) {
			outline = r.outline(value, twin)
		}
		r.addUnknown(path, value, outline)
		return nil
	}
	switch v := value.(type) {
	case map[string]any:
		return r.readObject(path, v, twin)
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = r.read(path.Child(i), item, part(twin, i))
		}
		return list
	}
	if r.addSecret(path, value, twin, false) {
		return nil
	}
	return value
}

func (r *reader) readObject(path model.Path, object map[string]any, twin any) map[string]any {
	other, _ := twin.(map[string]any)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(object)), maps.Keys(other))
	slices.Sort(keys)
	read := make(map[string]any, len(object))
	for _, key := range slices.Compact(keys) {
		// Below the top, alike has vouched for the keys.
		if _, here := object[key]; len(path) > 0 || r.isOwnKey(key, object, other) || here && len(r.placeholders.Find(key)) == 0 {
			read[key] = r.read(path.Child(key), object[key], part(twin, key))
		}
	}
	return read
}

func part(twin any, step any) any {
	if _, alone := twin.(absent); alone {
		return twin
	}
	value, _ := model.Path{step}.In(twin)
	return value
}

// alike reports whether two runs agree on a scalar, or on the keys or the length of a container.
func (r *reader) alike(value, twin any) bool {
	_, alone := twin.(absent)
	switch v := value.(type) {
	case property.Unknown:
		return false
	case map[string]any:
		other, isObject := twin.(map[string]any)
		keys := slices.AppendSeq(slices.Collect(maps.Keys(v)), maps.Keys(other))
		return (isObject || alone) && !slices.ContainsFunc(keys, func(key string) bool { return !r.isOwnKey(key, v, other) })
	case []any:
		other, isList := twin.([]any)
		return alone || isList && len(other) == len(v)
	case string:
		if alone {
			return r.isWritten(v)
		}
	}
	return alone || reflect.DeepEqual(value, twin)
}

// isOwnKey reports whether a key is the program's, and not made from a placeholder.
func (r *reader) isOwnKey(key string, object, other map[string]any) bool {
	_, here := object[key]
	_, there := other[key]
	return here && there || len(r.placeholders.Find(key)) == 0 && r.code.Mentions(key)
}

// isWritten is how a string with no twin is told from one that was computed from a placeholder.
func (r *reader) isWritten(text string) bool {
	return text == "" || r.literal(text).File != ""
}

// same reports whether all of a value is known.
func (r *reader) same(value, twin any) bool {
	value, _ = property.Unwrap(value)
	twin, _ = property.Unwrap(twin)
	if !r.alike(value, twin) {
		return false
	}
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			if !r.same(item, part(twin, key)) {
				return false
			}
		}
	case []any:
		for i, item := range v {
			if !r.same(item, part(twin, i)) {
				return false
			}
		}
	}
	return true
}
