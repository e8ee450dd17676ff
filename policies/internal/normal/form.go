// Package normal puts the inputs of a resource in one form, whatever its tool: OpenTofu's names, shapes and types.
package normal

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A form is a resource's inputs in the form that all tools share.
type form struct {
	fields map[string]any
	*Type
	resource *model.Resource
	hidden   map[string]bool
	// origins gives the path in the inputs of each path in fields. It is nil unless they are wanted.
	origins map[string]model.Path
}

// Fields returns the form of a resource of the type. It has nil for a value that is unknown or secret,
// and no key for one that is not set.
func (t *Type) Fields(r *model.Resource) map[string]any { return t.build(r, nil).fields }

// Origin returns the path in a resource's inputs for a path in its form. A path that fits the inputs
// at least as well is returned as it is.
func (t *Type) Origin(r *model.Resource, path model.Path) model.Path {
	origins := t.build(r, map[string]model.Path{}).origins
	for end := len(path); end > 0; end-- {
		if _, isInput := path[:end].In(r.Inputs); isInput {
			return path
		}
		if origin, found := origins[path[:end].String()]; found {
			return origin.Child(path[end:]...)
		}
	}
	return path
}

func (t *Type) build(r *model.Resource, origins map[string]model.Path) *form {
	f := &form{Type: t, resource: r, fields: map[string]any{}, hidden: map[string]bool{}, origins: origins}
	for _, path := range r.HiddenPaths() {
		f.hidden[path.String()] = true
	}
	if _, isManaged := (model.Path{"spec", "forProvider"}).In(r.Inputs); isManaged && t.tool == model.Crossplane {
		f.readManaged()
	} else {
		f.fields = f.object(r.Inputs, place{})
	}
	f.setTags()
	f.setRegion()
	return f
}

// A place is where a value lies in the inputs, in the form, and in the schema.
type place struct {
	from, to model.Path
	keys     []string
}

func (f *form) isHidden(from model.Path) bool { return len(f.hidden) > 0 && f.hidden[from.String()] }

func (f *form) noteOrigin(to, from model.Path) {
	if f.origins != nil {
		f.origins[to.String()] = from
	}
}

// object converts a value whose keys are the provider's.
func (f *form) object(inputs map[string]any, at place) map[string]any {
	fields := make(map[string]any, len(inputs))
	for _, key := range slices.Sorted(maps.Keys(inputs)) {
		from := at.from.Child(key)
		if inputs[key] == nil && !f.isHidden(from) {
			continue
		}
		declared := f.schemaName(at.keys, key)
		name := declared
		switch {
		case f.tool == model.OpenTofu:
			declared, name = key, key
		case declared == "":
			declared, name = key, catalog.Snake(key)
		case f.OpenTofu == "":
			name = catalog.Snake(declared)
		}
		fields[name] = f.attribute(inputs[key], place{from, at.to.Child(name), append(slices.Clip(at.keys), declared)})
	}
	if f.tool == model.Crossplane {
		f.addReferences(fields, inputs, at)
	}
	return fields
}

// attribute gives a field the nesting that OpenTofu has. The other tools write a list of at most one item as the item.
func (f *form) attribute(value any, at place) any {
	declared := f.field(at.keys...)
	list, isList := value.([]any)
	f.noteOrigin(at.to, at.from)
	switch {
	case value == nil:
		return nil
	case declared.isList() && !isList:
		at.to = at.to.Child(0)
		return []any{f.value(value, elementType(declared.Type), at)}
	case len(list) == 1 && declared.Type != cty.NilType && declared.Type.IsObjectType():
		at.from = at.from.Child(0)
		return f.value(list[0], declared.Type, at)
	}
	return f.value(value, declared.Type, at)
}

func (f *form) value(value any, ty cty.Type, at place) any {
	f.noteOrigin(at.to, at.from)
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = f.value(item, elementType(ty), place{at.from.Child(i), at.to.Child(i), at.keys})
		}
		return items
	case map[string]any:
		if ty != cty.NilType && ty.IsObjectType() {
			return f.object(value, at)
		}
		entries := make(map[string]any, len(value))
		for key, item := range value {
			if item != nil || f.isHidden(at.from.Child(key)) {
				entries[key] = f.value(item, elementType(ty), place{at.from.Child(key), at.to.Child(key), at.keys})
			}
		}
		return entries
	}
	return scalar(value, ty)
}

func elementType(ty cty.Type) cty.Type {
	if ty != cty.NilType && ty.IsCollectionType() {
		return ty.ElementType()
	}
	return cty.NilType
}

// scalar converts as a provider does, to which the port "22" is 22.
func scalar(value any, ty cty.Type) any {
	text := model.ScalarText(value)
	switch {
	case text == "" || ty == cty.NilType:
	case ty == cty.String:
		return text
	case ty == cty.Bool && (text == "true" || text == "false"):
		return text == "true"
	case ty == cty.Number:
		if _, err := strconv.ParseFloat(text, 64); err == nil && json.Valid([]byte(text)) {
			return json.Number(text)
		}
	}
	return value
}
