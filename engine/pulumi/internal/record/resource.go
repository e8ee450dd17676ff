// Package record reads what the real engine has written: a state, and the JSON of a preview.
package record

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A Resource is one entry of a state, or one side of a preview's step.
type Resource struct {
	URN, Type, ID, Parent, Provider, DeletedWith, SourcePosition string
	Custom, External, Delete, Protect, RetainOnDelete, Taint     bool
	Inputs, Outputs                                              map[string]any
	Dependencies, IgnoreChanges, ReplaceOnChanges                []string
}

// Listed reports whether a graph has the resource. The stack and the default providers are the engine's own.
func (r *Resource) Listed() bool {
	name := urn.Parse(r.URN).Name
	return r.Type != urn.StackType && (!urn.IsProvider(r.Type) || name != "default" && !strings.HasPrefix(name, "default_"))
}

// decode reads a record's values. A preview writes each secret as the same text.
func decode(wire map[string]any) map[string]any {
	object := map[string]any{}
	for name, value := range wire {
		object[name] = property.Map(property.Decode(value, nil), func(part any) any {
			if part == "[secret]" {
				return property.Secret{Value: property.Unknown{}}
			}
			return part
		})
	}
	return object
}

// Configured returns the inputs without those that the provider added, as far as they can be told.
func (r *Resource) Configured() map[string]any {
	inputs := property.Map(decode(r.Inputs), withoutDefaults).(map[string]any)
	delete(inputs, "tagsAll")
	entry := catalog.Lookup(model.Pulumi, r.Type)
	if entry == nil || !entry.AutoNamed || entry.NameField == "" {
		return inputs
	}
	field := model.ParsePath(entry.NameField)
	holder, _ := field[:len(field)-1].In(inputs)
	if object, ok := holder.(map[string]any); ok && r.isGenerated(object[field[len(field)-1].(string)]) {
		delete(object, field[len(field)-1].(string))
	}
	return inputs
}

var randomSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?[0-9a-f]{7,8}$`) })

// isGenerated reports whether a physical name is the logical one with a random suffix.
func (r *Resource) isGenerated(name any) bool {
	text, _ := name.(string)
	suffix, follows := strings.CutPrefix(strings.ToLower(text), strings.ToLower(urn.Parse(r.URN).Name))
	return follows && randomSuffix().MatchString(suffix)
}

func withoutDefaults(part any) any {
	object, ok := part.(map[string]any)
	if !ok {
		return part
	}
	defaults, _ := object["__defaults"].([]any)
	maps.DeleteFunc(object, func(key string, _ any) bool {
		return slices.Contains(defaults, any(key)) || key == "__defaults" || key == "__internal" || key == "pulumi.com/autonamed"
	})
	return object
}

// Model returns the resource in the shared vocabulary, with its secrets taken out.
func (r *Resource) Model() *model.Resource {
	resource := &model.Resource{
		Address: r.URN, Type: r.Type, Name: urn.Parse(r.URN).Name, Dependencies: r.Dependencies,
		Values: r.values(r.Configured()), Recorded: r.values(decode(r.Outputs)).Inputs,
		Provider: model.Provider{Name: urn.Package(r.Type)}, Tainted: r.Taint,
		Lifecycle: model.Lifecycle{Protect: r.Protect, Retain: r.RetainOnDelete, DeletedWith: r.DeletedWith, CreateFirst: true},
	}
	if urn.Parse(r.Parent).Types != urn.StackType {
		resource.Parent = r.Parent
	}
	if r.External {
		resource.Mode = model.Read
	} else if !r.Custom {
		resource.Mode = model.Component
	}
	// A generator's id is its value.
	if r.ID != "" && urn.Package(r.Type) != "random" {
		resource.Recorded["id"] = r.ID
	}
	return resource
}

func (r *Resource) values(object map[string]any) model.Values {
	var values model.Values
	values.Inputs = r.hide(&values, nil, object).(map[string]any)
	return values
}

func (r *Resource) hide(values *model.Values, path model.Path, value any) any {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			v[key] = r.hide(values, path.Child(key), v[key])
		}
	case []any:
		for i := range v {
			v[i] = r.hide(values, path.Child(i), v[i])
		}
	case property.Reference:
		if v.ID == nil {
			return v.URN
		}
		return r.hide(values, path, v.ID)
	case property.Unknown, property.Asset:
		// The engine's hash of an asset is not ours.
		values.Unknown = append(values.Unknown, model.Unknown{Path: path, Origins: []model.Origin{{Kind: model.FromPlaceholder}}})
		return nil
	case property.Secret:
		hidden := model.Secret{Path: path, Evidence: model.ByMark, Marked: true}
		if plain, _ := property.Reveal(v); !property.HasUnknown(plain) {
			hidden.Digest = secret.Digest(plain)
		}
		values.Secrets = append(values.Secrets, hidden)
		return nil
	case string:
		if evidence := r.evidence(path, v); evidence != "" {
			values.Secrets = append(values.Secrets, model.Secret{Path: path, Evidence: evidence, Digest: secret.Digest(v)})
			return nil
		}
	}
	return value
}

// evidence says how a string that the record holds in clear is known to be a secret, or "".
func (r *Resource) evidence(path model.Path, text string) model.Evidence {
	keys := path.Names()
	name := keys[len(keys)-1]
	entry := catalog.Lookup(model.Pulumi, r.Type)
	if r.Type == "random:index/randomString:RandomString" && (name == "result" || name == "id") {
		name = urn.Parse(r.URN).Name
	}
	switch {
	case secret.Formatted(text):
		return model.ByFormat
	case !secret.Plausible(text):
		return ""
	case entry != nil && catalog.Covers(entry.Secrets, path) && !catalog.Covers(entry.Containers, path) &&
		(secret.Named(name) || secret.Random(text)):
		return model.BySchema
	case secret.Credible(name, text):
		return model.ByName
	}
	return ""
}
