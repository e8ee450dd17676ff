package hclprogram

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/inputs"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// A spelling turns the arguments of one type into Pulumi's properties: names are in camel case, the
// keys of maps stay, and a block that occurs at most once is an object.
type spelling struct {
	// Each is nil if it is not known. schema is the OpenTofu provider's, and properties the Pulumi package's.
	entry              *catalog.Entry
	schema, properties *provider.Schema
}

func newSpelling(token string, library *provider.Library) spelling {
	s := spelling{entry: catalog.Lookup(model.Pulumi, token)}
	if library == nil {
		return s
	}
	s.properties, _ = inputs.Checker{Library: library}.Lookup(inputs.Type{Token: token})
	if s.entry == nil || strings.Contains(s.entry.ID, ":") {
		return s
	}
	if _, wraps := s.entry.OwnKey(nil, "id"); wraps {
		name, _, _ := strings.Cut(s.entry.ID, "_")
		s.schema, _ = library.Select(provider.Requirement{Source: name}).Type(provider.Resource, s.entry.ID)
	}
	return s
}

// isMap reports whether the keys under a field are data.
func (s spelling) isMap(keys []string) bool {
	if len(keys) == 0 {
		return false
	}
	if field, known := s.schema.Field(keys...); known {
		return field.Names == nil
	}
	return slices.Contains(eval.UsualMaps, keys[len(keys)-1])
}

func (s spelling) isSingle(keys []string) bool {
	field, known := s.schema.Field(keys...)
	return known && len(keys) > 0 && (field.MaxItems == 1 || field.Type.IsObjectType())
}

// key spells a field's name, under the fields that lead to it.
func (s spelling) key(parents []string, name string) string {
	var common model.Path
	var spelt []string
	for _, field := range append(slices.Clip(parents), name) {
		spelt = append(spelt, s.property(common, spelt, catalog.Camel(field)))
		common = append(common, catalog.Camel(field))
	}
	return spelt[len(parents)]
}

func (s spelling) property(common model.Path, parents []string, name string) string {
	// Only the package knows its acronyms, as in enableRBAC.
	object, _ := s.properties.Field(parents...)
	if index := slices.IndexFunc(object.Names, func(property string) bool { return strings.EqualFold(property, name) }); index >= 0 {
		return object.Names[index]
	}
	if s.entry != nil {
		if own, has := s.entry.OwnKey(common, name); has {
			return own
		}
	}
	return name
}

func (s spelling) path(written model.Path) model.Path {
	var spelt model.Path
	var keys []string
	for i, step := range written {
		name, isName := step.(string)
		switch {
		case !isName && step == 0 && s.isSingle(keys):
		case s.isMap(keys):
			return append(spelt, written[i:]...)
		case isName:
			spelt = append(spelt, s.key(keys, name))
			keys = append(keys, name)
		default:
			spelt = append(spelt, step)
		}
	}
	return spelt
}

func (s spelling) paths(written []model.Path) []model.Path {
	var spelt []model.Path
	for _, path := range written {
		spelt = append(spelt, s.path(path))
	}
	return spelt
}

// value respells the value of the field with some keys.
func (s spelling) value(written any, keys []string) any {
	switch written := written.(type) {
	case []any:
		if len(written) == 1 && s.isSingle(keys) {
			return s.value(written[0], keys)
		}
		items := make([]any, len(written))
		for i, item := range written {
			items[i] = s.value(item, keys)
		}
		return items
	case map[string]any:
		if s.isMap(keys) {
			return written
		}
		fields := make(map[string]any, len(written))
		for name, item := range written {
			fields[s.key(keys, name)] = s.value(item, append(slices.Clip(keys), name))
		}
		return fields
	}
	return written
}

// written returns the path in a block's arguments that leads furthest towards a path of properties.
func (s spelling) written(arguments any, spelt model.Path) model.Path {
	var path model.Path
	for {
		var steps []any
		switch here, _ := path.In(arguments); here := here.(type) {
		case []any:
			for i := range here {
				steps = append(steps, i)
			}
		case map[string]any:
			for name := range here {
				steps = append(steps, name)
			}
		}
		next := slices.IndexFunc(steps, func(step any) bool { return spelt.HasPrefix(s.path(path.Child(step))) })
		if next < 0 {
			return path
		}
		path = path.Child(steps[next])
	}
}

// respell gives a resource its properties in place of its arguments.
func (s spelling) respell(resource *model.Resource) {
	arguments, locate := resource.Inputs, resource.Locate
	resource.Field = func(path model.Path) model.Location { return locate(s.written(arguments, path)) }
	resource.Inputs, _ = s.value(arguments, nil).(map[string]any)
	for i, unknown := range resource.Unknown {
		resource.Unknown[i].Path = s.path(unknown.Path)
	}
	for i, found := range resource.Secrets {
		resource.Secrets[i].Path = s.path(found.Path)
	}
	resource.Lifecycle.IgnoreChanges = s.paths(resource.Lifecycle.IgnoreChanges)
	resource.Lifecycle.ReplaceOnChanges = s.paths(resource.Lifecycle.ReplaceOnChanges)
}

// asEvaluated returns a base's graph as the evaluator needs it, to give ignored arguments their former values.
func asEvaluated(base *model.Graph) *model.Graph {
	if base == nil {
		return nil
	}
	unspell := func(path model.Path) model.Path {
		name, _ := path[0].(string)
		return model.Path{catalog.Snake(name)}.Child(path[1:]...)
	}
	evaluated := &model.Graph{}
	for _, resource := range base.Resources {
		before := &model.Resource{Address: resource.HCLAddress, Values: model.Values{Inputs: map[string]any{}}}
		for name, input := range resource.Inputs {
			before.Inputs[catalog.Snake(name)] = input
		}
		for _, unknown := range resource.Unknown {
			unknown.Path = unspell(unknown.Path)
			before.Unknown = append(before.Unknown, unknown)
		}
		for _, found := range resource.Secrets {
			found.Path = unspell(found.Path)
			before.Secrets = append(before.Secrets, found)
		}
		evaluated.Resources = append(evaluated.Resources, before)
	}
	return evaluated
}
