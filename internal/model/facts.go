package model

import (
	"iter"
	"reflect"
	"strings"
)

// A Fact is something that a front end or validator observed and that a rule may judge.
type Fact struct {
	// Address names what the fact is about, with no line or project path.
	Address string
	// Data holds no secret.
	Data FactData
	Source
	// Doubt names what was not evaluated and may undo the fact. A finding is then no more than a warning.
	Doubt string
}

// FactData is a pointer to one of the structs in facts_*.go, each of which is one kind of fact.
//
// A rule sees the struct's fields under their json names, less those tagged omitzero that are not
// set. A field is a string, a bool, an int, a pointer to one, or a []string; an embedded struct adds
// its fields. After adding or changing a kind, update the JSON Schema, which takes its descriptions
// from the comments: go test ./internal/model -run TestFactSchema -update
type FactData interface {
	// FactKind is the key under input.facts, in snake case.
	FactKind() string
}

// Kind returns the kind of the fact's data.
func (f *Fact) Kind() string { return f.Data.FactKind() }

// Fields returns the fact's data as a rule sees it.
func (f *Fact) Fields() map[string]any {
	fields := map[string]any{}
	for name, value := range f.values() {
		if value.Kind() == reflect.String {
			fields[name] = value.String()
		} else {
			fields[name] = value.Interface()
		}
	}
	return fields
}

// CopyFact returns a copy of a fact's data, which can be redacted apart from it.
func CopyFact(data FactData) FactData {
	copied := reflect.New(reflect.TypeOf(data).Elem())
	copied.Elem().Set(reflect.ValueOf(data).Elem())
	return copied.Interface().(FactData)
}

// Redact passes each string of the fact's data through a function.
func (f *Fact) Redact(redact func(string) string) {
	for _, value := range f.values() {
		if value.Kind() == reflect.String {
			value.SetString(redact(value.String()))
		} else if texts, isList := value.Interface().([]string); isList {
			// The list may be shared.
			redacted := make([]string, len(texts))
			for i, text := range texts {
				redacted[i] = redact(text)
			}
			value.Set(reflect.ValueOf(redacted))
		}
	}
}

// values yields the fields that a rule sees, by name.
func (f *Fact) values() iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		data := reflect.ValueOf(f.Data).Elem()
		for _, field := range reflect.VisibleFields(data.Type()) {
			name, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitzero")
			value := data.FieldByIndex(field.Index)
			if field.Anonymous || optional && value.IsZero() {
				continue
			}
			if !yield(name, reflect.Indirect(value)) {
				return
			}
		}
	}
}
