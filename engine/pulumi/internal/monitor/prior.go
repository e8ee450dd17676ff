package monitor

import (
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// AutoNamedDetail is the key of model.Resource.Details that keeps Registration.AutoNamed.
const AutoNamedDetail = "auto_named"

// applyNaming sets the name that the auto-naming configuration decides. A deployed resource keeps
// the name that it was given, whatever the configuration now says.
func (m *Monitor) applyNaming(r *Registration, prior *model.Resource) {
	naming := m.Project.Naming(m.Stack, r.Type, r.Name)
	r.DeleteBeforeReplace = r.DeleteBeforeReplace || naming.DeletesFirst
	entry := catalog.Lookup(model.Pulumi, r.Type)
	if entry == nil || !entry.AutoNamed || entry.NameField == "" || r.Inputs[entry.PrefixField] != nil {
		return
	}
	field := model.ParsePath(entry.NameField)
	var name any = naming.Name
	if prior != nil {
		name, _ = field.In(prior.Inputs)
		if prior.Details[AutoNamedDetail] != true {
			return
		}
	}
	if given, _ := field.In(r.Inputs); given == nil && name != "" && name != nil {
		r.AutoNamed = set(r.Inputs, field, name)
	}
}

// set puts a value at a path of keys, unless something other than an object is in the way.
func set(object map[string]any, path model.Path, value any) bool {
	key, _ := path[0].(string)
	if len(path) == 1 {
		object[key] = value
		return true
	}
	if object[key] == nil {
		object[key] = map[string]any{}
	}
	inner, isObject := object[key].(map[string]any)
	return isObject && set(inner, path[1:], value)
}

// keepIgnored gives the ignored inputs their deployed values, which is what dependents then read.
func keepIgnored(r *Registration, prior *model.Resource) {
	if prior == nil {
		return
	}
	keeper := keeper{absent: prior.HiddenPaths()}
	for _, ignored := range r.IgnoreChanges {
		if pattern := model.ParsePath(ignored); len(pattern) > 0 {
			keeper.inside(r.Inputs, prior.Inputs, nil, pattern)
		}
	}
}

// A keeper copies prior values. Those that the prior graph does not hold stay as they are
// written, and Diff leaves them out.
type keeper struct{ absent []model.Path }

func (k keeper) keep(current, prior any, at, pattern model.Path) any {
	if len(pattern) > 0 {
		k.inside(current, prior, at, pattern)
		return current
	}
	overlaps := at.Overlaps
	if slices.ContainsFunc(k.absent, overlaps) || !isPlain(current) {
		return current
	}
	return model.Copy(prior, nil)
}

func (k keeper) inside(current, prior any, at, pattern model.Path) {
	step, rest := pattern[0], pattern[1:]
	switch container := current.(type) {
	case map[string]any:
		before, _ := prior.(map[string]any)
		for _, key := range slices.Concat(slices.Collect(maps.Keys(container)), slices.Collect(maps.Keys(before))) {
			if step != "*" && step != key {
				continue
			}
			container[key] = k.keep(container[key], before[key], at.Child(key), rest)
			if container[key] == nil {
				delete(container, key)
			}
		}
	case []any:
		before, _ := prior.([]any)
		for i := range min(len(container), len(before)) {
			if step == "*" || step == i {
				container[i] = k.keep(container[i], before[i], at.Child(i), rest)
			}
		}
	}
}

// isPlain reports whether a graph holds a value as a program does, which it does not for assets and resources.
func isPlain(value any) bool {
	plain := true
	property.Map(value, func(part any) any {
		switch part.(type) {
		case property.Asset, property.Reference:
			plain = false
		}
		return part
	})
	return plain
}
