// Package redact takes out of an object what no output may hold: its secrets, and the values that
// a simulation supplied.
package redact

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A Redactor knows the tracers and the secrets of one simulation.
type Redactor struct {
	tracers *tracer.Set
	known   []known
}

// New returns a Redactor that has learnt no secret yet.
func New(tracers *tracer.Set) *Redactor { return &Redactor{tracers: tracers} }

// A Subject is an object to redact.
type Subject struct {
	Object function.Object
	// Second is the same object from a simulation with other tracers, or nil. Whatever differs is unknown.
	Second function.Object
	// Origin is that of the unknown values which show no tracer, such as hashes.
	Origin model.Origin
	// Entry is the catalog's for the object's type, or nil.
	Entry *catalog.Entry
	// Doubted may say that a string which shows no tracer is unknown all the same. It may be nil.
	Doubted func(path model.Path, text string) bool
}

// A Result is an object without its secrets and simulated values.
type Result struct {
	model.Values
	// Copies are those of Secrets that came from a secret elsewhere, and lie outside any Secret.
	Copies []model.Secret
	// Literals are the secrets that may be written out in the source.
	Literals []Literal
}

// UnknownPaths lists the paths of the unknown values.
func (r Result) UnknownPaths() []model.Path {
	paths := make([]model.Path, len(r.Unknown))
	for i, unknown := range r.Unknown {
		paths[i] = unknown.Path
	}
	return paths
}

// A Literal is a secret with its value, which must go no further.
type Literal struct {
	model.Secret
	// Texts are the ways in which it may be written. Credible says that it is no placeholder, and
	// that its place shows it to be a secret.
	Texts    []string
	Credible bool
}

type walk struct {
	*Redactor
	Subject
	Result
	path model.Path
}

// Object redacts an object, which it does not change.
func (r *Redactor) Object(subject Subject) Result {
	w := &walk{Redactor: r, Subject: subject, path: make(model.Path, 0, 16)}
	if subject.Second == nil {
		subject.Second = subject.Object
	}
	w.Inputs = w.fields(subject.Object, subject.Second, field{})
	return w.Result
}

func (w *walk) value(value, second any, at field) any {
	switch value := value.(type) {
	case function.Object:
		other, _ := second.(function.Object)
		// A key can be simulated too. The top levels have none, and must stay readable.
		if len(w.path) > 1 && !w.sameKeys(value, other) {
			return w.unknown(value, at)
		}
		return w.fields(value, other, at)
	case []any:
		other, _ := second.([]any)
		if len(other) != len(value) {
			return w.unknown(value, at)
		}
		list := make([]any, len(value))
		for i, item := range value {
			w.path = append(w.path, i)
			list[i] = w.value(item, other[i], at.item())
			w.path = w.path[:len(w.path)-1]
		}
		return list
	case string:
		return w.text(value, second, at)
	}
	if !reflect.DeepEqual(value, second) {
		return w.unknown(value, at)
	}
	if at.inSecret && value != nil {
		return w.hide(model.Secret{Evidence: model.ByMark}, value, at)
	}
	return value
}

func (w *walk) fields(object, second function.Object, at field) function.Object {
	redacted := make(function.Object, len(object))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		w.path = append(w.path, key)
		redacted[key] = w.value(object[key], second[key], at.member(object, key))
		w.path = w.path[:len(w.path)-1]
	}
	return redacted
}

func (w *walk) sameKeys(object, second function.Object) bool {
	for key := range object {
		if _, found := second[key]; !found || w.tracers.Within(key) {
			return false
		}
	}
	return len(object) == len(second)
}

func (w *walk) text(text string, second any, at field) any {
	if second != text || w.tracers.Within(text) || w.Doubted != nil && w.Doubted(w.path, text) {
		return w.unknown(text, at)
	}
	found, own := w.classify(text, at)
	if own && text != "" {
		literal := Literal{Secret: found, Texts: at.spellings(text), Credible: at.credible(text)}
		literal.Path = slices.Clone(w.path)
		literal.Marked = at.inSecret
		w.Literals = append(w.Literals, literal)
	}
	if copied, reportable := w.recognize(text); copied.Evidence != "" && !at.identifies {
		found = copied
		if reportable {
			w.copy(copied, at)
		}
	}
	if found.Evidence == "" {
		return text
	}
	return w.hide(found, text, at)
}

// unknown lists a value as unknown, and as a secret if it is one.
func (w *walk) unknown(value any, at field) any {
	text, isText := value.(string)
	if !isText {
		encoded, _ := json.Marshal(value)
		text = string(encoded)
	}
	found, rest := w.tracers.Find(text)
	if number, isNumber := value.(int64); isNumber {
		if t, issued := w.tracers.Lookup(number); issued {
			found, rest = []tracer.Tracer{t}, tracer.Mark
		}
	}
	unknown := model.Unknown{Path: slices.Clone(w.path)}
	copied, reportable := w.recognize(text)
	for _, t := range found {
		if !slices.Contains(unknown.Origins, t.Origin) {
			unknown.Origins = append(unknown.Origins, t.Origin)
		}
		if t.Secret != "" {
			copied, reportable = model.Secret{Evidence: t.Evidence, Source: t.Secret}, true
		}
	}
	if len(found) == 0 {
		unknown.Origins = []model.Origin{w.Origin}
	}
	if rest != tracer.Mark {
		sum := sha256.Sum256([]byte(rest))
		unknown.Expression = hex.EncodeToString(sum[:12])
	}
	w.Unknown = append(w.Unknown, unknown)
	switch {
	case reportable:
		w.copy(copied, at)
		w.hide(copied, value, at)
	case at.inSecret:
		w.hide(model.Secret{Evidence: model.ByMark}, value, at)
	}
	return nil
}

func (w *walk) copy(found model.Secret, at field) {
	found.Path = slices.Clone(w.path)
	if !at.inSecret {
		w.Copies = append(w.Copies, found)
	}
}

func (w *walk) hide(found model.Secret, value any, at field) any {
	found.Path = slices.Clone(w.path)
	found.Marked = at.inSecret
	found.Digest = secret.Digest(value)
	w.Secrets = append(w.Secrets, found)
	return nil
}
