package monitor

import (
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/placeholder"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A Result is the outputs of a resource or a function: some known, and placeholders for the rest.
type Result struct {
	Subject      *placeholder.Subject
	placeholders *placeholder.Set
	known        map[string]any
	// withheld leaves unknown the outputs that are not known.
	withheld bool
	// marked are the fields that the provider or the program marks as secret.
	marked []string
}

// NoResult is the result of a resource that no monitor answered.
func NoResult(address string) *Result {
	origin := model.Origin{Kind: model.FromResource, Address: address}
	return &Result{Subject: &placeholder.Subject{Origin: origin, Seed: address, Label: urn.Parse(address).Name}, withheld: true}
}

func (m *Monitor) resourceResult(r *Registration, prior *model.Resource) *Result {
	entry := catalog.Lookup(model.Pulumi, r.Type)
	subject := &placeholder.Subject{
		Origin: model.Origin{Kind: model.FromResource, Address: r.URN},
		Seed:   m.Placeholders.Scrub(r.URN), Label: m.Placeholders.Scrub(r.Name), Secret: evidence(r.Type, entry, r.SecretOutputs),
	}
	if prior != nil {
		subject.Seed = prior.Address
	}
	result := &Result{Subject: subject, placeholders: m.Placeholders, known: map[string]any{}, withheld: m.FirstPreview && r.ID == nil}
	result.marked = slices.Clone(r.SecretOutputs)
	if entry != nil {
		result.marked = append(result.marked, entry.Secrets...)
	}
	// What a plugin's component takes and what it gives share only their names.
	if !r.Remote {
		maps.Copy(result.known, r.Inputs)
	}
	if r.Read {
		subject.Origin.Kind = model.FromData
		subject.Origin.Version = secret.Digest(r.ID)
		subject.Seed = r.Type + fingerprint(r.ID)
		result.withheld = property.IsUnknown(r.ID)
	}
	if id, _ := property.Unwrap(r.ID); id != nil {
		result.known["id"] = id
	}
	if r.Type == urn.StackReferenceType {
		m.addStackOutputs(result)
	}
	return result
}

// evidence leaves out the fields that often hold plain data, and ids, which are never encrypted.
func evidence(token string, entry *catalog.Entry, additional []string) func(model.Path) model.Evidence {
	return func(path model.Path) model.Evidence {
		switch {
		case len(path) == 0 || path[0] == "id", entry != nil && catalog.Covers(entry.Containers, path):
			return ""
		case entry != nil && catalog.Covers(entry.Secrets, path), catalog.Covers(catalog.ClearSecrets(token), path):
			return model.BySchema
		case catalog.Covers(additional, path):
			return model.ByMark
		}
		return ""
	}
}

// Known returns the outputs that are no placeholders of this result.
func (r *Result) Known() map[string]any { return r.known }

// ID returns a custom resource's id, which may be Unknown.
func (r *Result) ID() any {
	id, _ := property.Unwrap(r.At(model.Path{"id"}))
	return id
}

// At returns one output for a program that needs no types. A placeholder is a string.
func (r *Result) At(path model.Path) any {
	var value any
	if len(path) > 0 {
		value = r.known
	}
	hidden := catalog.Covers(r.marked, path)
	for _, step := range path {
		inner, wrapped := property.Unwrap(value)
		hidden = hidden || wrapped
		if !property.IsUnknown(inner) {
			value, _ = model.Path{step}.In(inner)
		}
	}
	switch {
	case value == nil && r.withheld:
		value = property.Unknown{}
	case value == nil:
		value = r.placeholders.Text(r.Subject, path)
	}
	if hidden {
		return property.Secret{Value: value}
	}
	return value
}

// Outputs returns the known outputs and the others that a type declares. An SDK takes an output
// that is left out for unknown.
func (r *Result) Outputs(declared shape.Type) map[string]any {
	fields := declared.Fields()
	outputs := map[string]any{}
	for name, value := range r.known {
		if value != nil && placeholder.Fits(value, fields[name]) {
			outputs[name] = r.complete(value, model.Path{name}, fields[name])
		}
	}
	for name, field := range fields {
		if outputs[name] == nil && !r.withheld {
			if value := r.placeholders.Value(r.Subject, model.Path{name}, field); value != nil {
				outputs[name] = value
			}
		}
	}
	for name, value := range outputs {
		if r.isMarked(name, value) {
			plain, _ := property.Reveal(value)
			outputs[name] = property.Secret{Value: plain}
		}
	}
	return outputs
}

func (r *Result) isMarked(name string, value any) bool {
	if _, wasSecret := property.Reveal(r.known[name]); wasSecret {
		return true
	}
	return len(r.marked) > 0 && slices.ContainsFunc(property.Leaves(value), func(leaf property.Leaf) bool {
		return catalog.Covers(r.marked, model.Path{name}.Child(leaf.Path...))
	})
}

// complete adds to an input what a provider fills in inside it, such as metadata.name. An unknown
// would make the whole output unknown, so these are placeholders in a first preview too.
func (r *Result) complete(value any, path model.Path, declared shape.Type) any {
	switch v := value.(type) {
	case property.Secret:
		return property.Secret{Value: r.complete(v.Value, path, declared)}
	case []any:
		if declared.Kind == shape.List {
			v = slices.Clone(v)
			for i, item := range v {
				v[i] = r.complete(item, path.Child(i), *declared.Element)
			}
		}
		return v
	case map[string]any:
		return r.completeObject(maps.Clone(v), path, declared)
	}
	return value
}

func (r *Result) completeObject(object map[string]any, path model.Path, declared shape.Type) any {
	for name, field := range declared.Fields() {
		given := object[name]
		switch {
		case given != nil && placeholder.Fits(given, field):
			object[name] = r.complete(given, path.Child(name), field)
		case given != nil || len(path) == 1 || field.Kind < shape.List:
			object[name] = r.placeholders.Value(r.Subject, path.Child(name), field)
			if object[name] == nil {
				delete(object, name)
			}
		}
	}
	return object
}
