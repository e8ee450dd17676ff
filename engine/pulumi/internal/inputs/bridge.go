package inputs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// A wrapping says which OpenTofu provider a package wraps from one of its versions on.
type wrapping struct {
	from string
	provider.Requirement
}

// wrappings are the newest first. No package says which version it wraps, so a locked one stands for all
// that lie between two recorded versions, which must then agree.
var wrappings = map[string][]wrapping{
	"aws": {
		{"7.25.0", provider.Requirement{Source: "aws"}}, {"7.0.0", provider.Requirement{Source: "aws", Locked: "6.1.0"}},
		{"6.0.0", provider.Requirement{Source: "aws", Locked: "5.17.0"}}, {"5.0.0", provider.Requirement{Source: "aws", Locked: "4.1.0"}},
	},
	"gcp": {
		{"10.0.0", provider.Requirement{Source: "google-beta", Locked: "8.0.0"}}, {"9.0.0", provider.Requirement{Source: "google-beta", Locked: "7.1.0"}},
		{"8.0.0", provider.Requirement{Source: "google-beta", Locked: "6.1.0"}}, {"7.0.0", provider.Requirement{Source: "google-beta", Locked: "5.1.0"}},
	},
	"azure": {
		{"6.30.0", provider.Requirement{Source: "azurerm"}}, {"6.0.0", provider.Requirement{Source: "azurerm", Locked: "4.1.0"}},
		{"5.0.0", provider.Requirement{Source: "azurerm", Locked: "3.63.0"}},
	},
	"random": {{"4.0.0", provider.Requirement{Source: "random", Locked: "3.1.0"}}},
	"tls":    {{"5.0.0", provider.Requirement{Source: "tls"}}},
}

// replacedFields are what Pulumi has in the place of a field that it lacks.
var replacedFields = map[string]string{"filename": "code"}

// A bridge holds a resource's inputs under their OpenTofu names, as Pulumi's Terraform bridge passes them on.
type bridge struct {
	token string
	// schema is nil for a type that wraps none that is known.
	schema *provider.Schema
	// stable is the type in google, where the package wraps google-beta.
	stable *provider.Schema
	entry  *catalog.Entry
	body   map[string]any
	// origins give the path in the inputs for each path in body, and spellings the Pulumi name for each field's name.
	origins   map[string]model.Path
	spellings map[string]string

	// The rest are sets of paths in the inputs.

	// accepted are the keys that have a field's OpenTofu name, and bridgedKeys the objects that hold them.
	accepted, bridgedKeys map[string]bool
	// foreign are the objects with a key that the wrapped provider is not known to have.
	foreign map[string]bool
	// required are the absent fields that the wrapped provider insists on.
	required map[string]bool
}

func (c Checker) bridge(t Type, inputs map[string]any) *bridge {
	b := &bridge{
		token: t.Token, entry: catalog.Lookup(model.Pulumi, t.Token), origins: map[string]model.Path{}, spellings: map[string]string{},
		accepted: map[string]bool{}, bridgedKeys: map[string]bool{}, foreign: map[string]bool{}, required: map[string]bool{},
	}
	choices := wrappings[urn.Package(t.Token)]
	index := slices.IndexFunc(choices, func(w wrapping) bool {
		return t.Version == nil || t.Version.Core().GreaterThanOrEqual(version.Must(version.NewVersion(w.from)))
	})
	if index < 0 || b.entry == nil || b.entry.ID == t.Token {
		return b
	}
	wrapped := choices[index].Requirement
	b.schema, _ = c.Library.Select(wrapped).Type(provider.Resource, b.entry.ID)
	if source, isBeta := strings.CutSuffix(wrapped.Source, "-beta"); isBeta && b.schema != nil {
		wrapped.Source = source
		b.stable, _ = c.Library.Select(wrapped).Type(provider.Resource, b.entry.ID)
	}
	if b.schema != nil {
		b.body = b.object(inputs, nil, nil)
	}
	return b
}

// refusesUnknownKeys is false for the types of Terraform's plugin framework, for which the bridge drops them.
func (b *bridge) refusesUnknownKeys() bool { return b.schema != nil && b.entry.Legacy }

// object translates the object at a path of the inputs, which is at another in the body.
func (b *bridge) object(inputs map[string]any, from, to model.Path) map[string]any {
	b.origins[to.String()] = from
	block, _ := b.schema.Field(to.Names()...)
	body := map[string]any{}
	left := maps.Clone(inputs)
	for _, name := range block.Names {
		field, _ := b.schema.Field(to.Child(name).Names()...)
		own := b.ownKey(to, name)
		key := own
		if left[own] == nil {
			key = keyForField(left, name)
		}
		if key != "" {
			b.accepted[from.Child(key).String()] = key != own
			b.bridgedKeys[from.String()] = b.bridgedKeys[from.String()] || key != own
			body[name] = b.value(left[key], field, from.Child(key), to.Child(name))
			delete(left, key)
		} else if field.Required || len(to) == 0 && (own == "name" || own == b.entry.NameField) {
			// The package's own types say whether Pulumi fills it in.
			b.required[from.Child(own).String()] = field.Required
			body[name] = provider.Unknown{}
		}
	}
	for _, value := range left {
		if value != nil {
			b.foreign[from.String()] = true
		}
	}
	return body
}

// ownKey returns what Pulumi calls a field of a block, or "".
func (b *bridge) ownKey(block model.Path, name string) string {
	var common model.Path
	for _, key := range block.Names() {
		common = append(common, catalog.Camel(key))
	}
	own, _ := b.entry.OwnKey(common, catalog.Camel(name))
	b.spellings[name] = cmp.Or(own, replacedFields[name], catalog.Camel(name))
	return own
}

// keyForField finds a key in the way that the bridge falls back on, which is to put it in snake case.
func keyForField(inputs map[string]any, name string) string {
	for _, key := range []string{catalog.Camel(name), name} {
		if inputs[key] != nil {
			return key
		}
	}
	return ""
}

func (b *bridge) value(value any, field provider.Field, from, to model.Path) any {
	b.origins[to.String()] = from
	if len(field.Names) == 0 {
		return value
	}
	if field.Type.IsMapType() {
		return provider.Unknown{}
	}
	switch v := value.(type) {
	case map[string]any:
		return b.object(v, from, to)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = b.value(item, field, from.Child(i), to.Child(i))
		}
		return items
	}
	return value
}

// isAboutValues reports whether a problem is one that a package's types may not show.
func isAboutValues(problem provider.Problem) bool {
	return slices.Contains([]provider.Problem{
		provider.Enum, provider.Range, provider.Length, provider.Format, provider.Conflict, provider.TooMany, provider.TooFew, provider.Missing,
	}, problem)
}

// valueFaults returns what the wrapped provider's validation refuses, outside the values that are at fault already.
func (b *bridge) valueFaults(known []provider.Fault) []provider.Fault {
	var faults []provider.Fault
	for _, fault := range b.wrappedFaults() {
		fault.Path = b.origin(fault.Path)
		explained := slices.ContainsFunc(known, func(other provider.Fault) bool {
			return other.Problem != provider.Missing && fault.Path.HasPrefix(other.Path)
		})
		// A field that only Pulumi has may stand in for the one that is missing.
		excused := fault.Problem == provider.Missing && b.foreign[fault.Path.String()]
		if isAboutValues(fault.Problem) && !explained && !excused {
			fault.Name = b.spellings[fault.Name]
			fault.Message = strings.ReplaceAll(fault.Message, b.entry.ID, provider.ShortToken(b.token))
			rename(&fault, func(name string) string { return cmp.Or(b.spellings[name], name) })
			faults = append(faults, fault)
		}
	}
	return faults
}

// wrappedFaults also has the values that only a beta could take, since few of its enums are wider.
func (b *bridge) wrappedFaults() []provider.Fault {
	faults := b.schema.CheckPlain(b.body)
	for _, fault := range b.stable.CheckPlain(b.body) {
		found := slices.ContainsFunc(faults, func(other provider.Fault) bool { return slices.Equal(other.Path, fault.Path) })
		if fault.Problem == provider.Enum && !found {
			fault.Certain = false
			faults = append(faults, fault)
		}
	}
	return faults
}

func (b *bridge) origin(path model.Path) model.Path {
	for end := len(path); end > 0; end-- {
		if from, found := b.origins[path[:end].String()]; found {
			return from.Child(path[end:]...)
		}
	}
	return nil
}
