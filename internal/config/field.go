package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

// A field is a place in the file that may be absent. All the fields of a file share its first
// fault, so that reading needs no check at each step.
type field struct {
	doc   *yamldoc.Doc
	path  model.Path
	fault *error
}

func newField(doc *yamldoc.Doc) field { return field{doc: doc, fault: new(error)} }

func (f field) err() error { return *f.fault }

func (f field) fail(format string, args ...any) { f.failAt(f.doc.Locate(f.path), format, args...) }

func (f field) failAt(at model.Location, format string, args ...any) {
	if *f.fault == nil {
		*f.fault = &yamldoc.Error{Location: at, Message: fmt.Sprintf(format, args...)}
	}
}

func (f field) name() string { return cmp.Or(f.path.String(), "the configuration") }

func (f field) key(step any) field { return field{f.doc, f.path.Child(step), f.fault} }

func (f field) value() any {
	value, _ := f.path.In(f.doc.Value)
	return value
}

func as[T any](f field, kind string) T {
	value, ok := f.value().(T)
	if !ok && f.value() != nil {
		f.fail("%s must be %s", f.name(), kind)
	}
	return value
}

func (f field) text() string { return as[string](f, "a string") }

func (f field) keys() []string { return slices.Sorted(maps.Keys(as[map[string]any](f, "a mapping"))) }

func (f field) allow(known ...string) field {
	for _, key := range f.keys() {
		if !slices.Contains(known, key) {
			f.failAt(f.doc.LocateKey(f.path.Child(key)), "unknown key %q; %s", key, suggest.Hint(key, known))
		}
	}
	return f
}

func (f field) required(key string) string {
	text := f.key(key).text()
	if strings.TrimSpace(text) == "" {
		f.fail("%s needs a value for %q", f.name(), key)
	}
	return text
}

func (f field) choice(choices ...string) string {
	text := f.text()
	if text != "" && !slices.Contains(choices, text) {
		f.fail("%s cannot be %q; the choices are %s", f.name(), text, strings.Join(choices, ", "))
	}
	return text
}

func entries[T any](f field, read func(field) T) map[string]T {
	values := map[string]T{}
	for _, key := range f.keys() {
		values[key] = read(f.key(key))
	}
	return values
}

func items[T any](f field, read func(field) T) []T {
	var values []T
	for i := range as[[]any](f, "a list") {
		values = append(values, read(f.key(i)))
	}
	return values
}
