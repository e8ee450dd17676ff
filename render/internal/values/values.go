// Package values searches and changes objects that are shared, and so must not change in place.
package values

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
)

// Where lists, in order, the paths of the scalars that pass a test.
func Where(root any, test func(path model.Path, value any) bool) []model.Path {
	var paths []model.Path
	var walk func(value any, path model.Path)
	walk = func(value any, path model.Path) {
		switch value := value.(type) {
		case function.Object:
			for key, item := range value {
				walk(item, append(path, key))
			}
		case []any:
			for index, item := range value {
				walk(item, append(path, index))
			}
		default:
			if test(path, value) {
				paths = append(paths, slices.Clone(path))
			}
		}
	}
	walk(root, make(model.Path, 0, 16))
	slices.SortFunc(paths, func(a, b model.Path) int { return strings.Compare(a.String(), b.String()) })
	return paths
}

// With returns an object with a value at a path. It adds the keys that are missing, but no items.
func With(object function.Object, path model.Path, value any) function.Object {
	changed, _ := with(object, path, value).(function.Object)
	return changed
}

func with(parent any, path model.Path, value any) any {
	if len(path) == 0 {
		return value
	}
	if key, isKey := path[0].(string); isKey {
		object, _ := parent.(function.Object)
		return function.With(object, key, with(object[key], path[1:], value))
	}
	list, _ := parent.([]any)
	index, _ := path[0].(int)
	if index >= len(list) {
		return parent
	}
	list = slices.Clone(list)
	list[index] = with(list[index], path[1:], value)
	return list
}
