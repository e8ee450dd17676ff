package kinds

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// IsUsage reports whether an object is a Usage.
func IsUsage(object function.Object) bool {
	return (object["kind"] == "Usage" || object["kind"] == "ClusterUsage") && strings.HasSuffix(function.Group(object), ".crossplane.io")
}

// UsageDependencies returns, by the keys of some objects, those that each must be deleted before: a
// Usage's user before what it uses, and the Usage before both.
func UsageDependencies(objects map[string]function.Object) map[string][]string {
	dependencies := map[string][]string{}
	var known index
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		if !IsUsage(objects[key]) {
			continue
		}
		if known == nil {
			known = newIndex(objects)
		}
		used, users := known.resolve(objects, objects[key], "of"), known.resolve(objects, objects[key], "by")
		dependencies[key] = slices.Concat(dependencies[key], used, users)
		for _, user := range users {
			dependencies[user] = append(dependencies[user], used...)
		}
	}
	return dependencies
}

// An index holds keys by group, kind and name, and by group and kind alone.
type index map[[3]string][]string

func newIndex(objects map[string]function.Object) index {
	known := index{}
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		for _, name := range slices.Compact([]string{"", function.Text(objects[key], "metadata", "name")}) {
			id := identity(objects[key], name)
			known[id] = append(known[id], key)
		}
	}
	return known
}

func identity(typed function.Object, name string) [3]string {
	return [3]string{function.Group(typed), function.Text(typed, "kind"), name}
}

func (x index) resolve(objects map[string]function.Object, usage function.Object, side string) []string {
	reference := function.Get[function.Object](usage, "spec", side)
	namespace := cmp.Or(function.Text(reference, "resourceRef", "namespace"), function.Text(usage, "metadata", "namespace"))
	candidates := x[identity(reference, function.Text(reference, "resourceRef", "name"))]
	return slices.DeleteFunc(slices.Clone(candidates), func(key string) bool {
		for label, value := range function.Get[function.Object](reference, "resourceSelector", "matchLabels") {
			if text, _ := value.(string); function.Text(objects[key], "metadata", "labels", label) != text {
				return true
			}
		}
		own := function.Text(objects[key], "metadata", "namespace")
		return namespace != "" && own != "" && own != namespace
	})
}
