package policies

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// physical describes the name that a resource was given, or is nil when it has none. The name,
// and within, the values that narrow its scope, are null where they are not known.
func physical(r *model.Resource, entry *catalog.Entry) any {
	if entry == nil || entry.NameField == "" {
		return nil
	}
	path, value := follow(r.Inputs, model.ParsePath(entry.NameField))
	described := object{"path": path, "name": nil, "within": within(r, entry)}
	name := entry.Name(r.Values)
	switch {
	case name != "" && value == nil:
		described["name"] = name
		described["path"] = model.ParsePath(entry.NameFallback)
	case name != "":
		described["name"] = name
	case !slices.ContainsFunc(r.Unknown, func(u model.Unknown) bool { return slices.Equal(u.Path, path) }):
		return nil
	}
	return described
}

func within(r *model.Resource, entry *catalog.Entry) any {
	values := []any{}
	for _, field := range entry.ScopeFields {
		_, value := follow(r.Inputs, model.ParsePath(field))
		if value == nil {
			return nil
		}
		values = append(values, value)
	}
	return values
}

// follow reads a catalog field, stepping into the one-item lists that OpenTofu's blocks are.
func follow(value any, field model.Path) (model.Path, any) {
	var path model.Path
	for _, key := range field {
		if list, ok := value.([]any); ok && len(list) == 1 {
			path = append(path, 0)
			value = list[0]
		}
		path = append(path, key)
		value, _ = model.Path{key}.In(value)
	}
	return path, value
}
