package simulate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
	"github.com/iac-advisor/iac-advisor/schemas"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// maxIndex is the highest index of a list that is filled in.
const maxIndex = 16

// fill returns an object with the fields that are read and that a controller would have set.
func (o observer) fill(object function.Object, wanted []static.Read) function.Object {
	return o.insertAll(object, slices.DeleteFunc(slices.Clone(wanted), func(read static.Read) bool { return !read.Concerns(o.name) || !o.sets(read) }))
}

// insertAll reorders the reads.
func (o observer) insertAll(object function.Object, wanted []static.Read) function.Object {
	// What a read needs of a field decides before a read that takes it as it comes.
	slices.SortStableFunc(wanted, func(a, b static.Read) int {
		return cmp.Or(cmp.Compare(len(b.Path), len(a.Path)), cmp.Compare(demand(b), demand(a)))
	})
	var filled any = object
	for _, read := range wanted {
		if schema, _ := o.kind.Schema.At(read.Path); schema != nil {
			filled = o.insert(filled, nil, read, schema)
		}
	}
	object, _ = filled.(function.Object)
	return object
}

func demand(read static.Read) int {
	switch {
	case read.Check:
		return 3
	case slices.ContainsFunc(read.Choices, isHealthy):
		return 2
	case read.Type != "", read.Pattern != "":
		return 1
	}
	return 0
}

// sets reports whether a field is one that the object's controller may add.
func (o observer) sets(read static.Read) bool {
	path := read.Path
	under := func(keys ...any) bool { return len(path) > len(keys) && path.HasPrefix(keys) }
	switch {
	case len(path) < 2 || path.HasPrefix(model.Path{"status", "conditions"}):
		return false
	case read.Check:
		return true
	case under("status"):
		// Kubernetes leaves out a count that is zero, and an unhealthy object must not get one back.
		return o.kind.Class != kinds.Builtin || o.healthy || !tellsHealth(path)
	case under("metadata"):
		return path[1] == "creationTimestamp" || path[1] == "resourceVersion" ||
			o.kind.Class == kinds.Managed && path.String() == catalog.ExternalNameField
	case o.kind.Type() == "Service":
		return under("spec") && (path[1] == "clusterIP" || path[1] == "clusterIPs")
	}
	// Providers fill in defaults and resolved references.
	return under("spec", "forProvider") && path[2] != "manifest" && path[2] != "values"
}

// insert returns a value, which lies at a path, with the field of a read added if it lacks it.
func (o observer) insert(value any, at model.Path, read static.Read, schema *schemas.Schema) any {
	if len(at) == len(read.Path) {
		overrides := read.Check && len(read.Choices) > 0 && at[0] == "status" && o.healthy
		if value != nil && !overrides {
			return value
		}
		return o.simulatedValue(at, read, schema)
	}
	step := read.Path[len(at)]
	object, isObject := value.(function.Object)
	list, isList := value.([]any)
	if key, isKey := step.(string); isKey && key != static.Any {
		if value != nil && !isObject {
			return value
		}
		return function.With(object, key, o.insert(object[key], at.Child(key), read, schema))
	}
	if step == static.Any && value == nil && o.holdsObject(at) {
		return function.Object{}
	}
	index, _ := step.(int)
	if value != nil && !isList || index > maxIndex {
		return value
	}
	// The variants' lists differ in length, so that whatever depends on the length is unknown.
	list = slices.Clone(list)
	if step == static.Any && !isList && o.tracers.Variant == tracer.Second {
		index++
	}
	for len(list) <= index {
		list = append(list, nil)
	}
	for i := range list {
		list[i] = o.insert(list[i], at.Child(i), read, schema)
	}
	return list
}

// holdsObject guesses by its name where the schema does not say.
func (o observer) holdsObject(path model.Path) bool {
	if schema, _ := o.kind.Schema.At(path); schema != nil && schema.Type != "" {
		return schema.Type == "object"
	}
	name := strings.ToLower(lastKey(path))
	return slices.Contains([]string{"status", "atprovider", "manifest", "metadata", "spec", "data", "labels", "annotations", "outputs"}, name) ||
		strings.HasPrefix(name, "tags")
}

// statusReads lists the fields of a schema's status, for functions whose own reads are not known.
func statusReads(schema *schemas.Schema) []static.Read {
	const depth = 4
	var all []static.Read
	var walk func(path model.Path, schema *schemas.Schema)
	walk = func(path model.Path, schema *schemas.Schema) {
		if len(schema.Properties) == 0 && schema.Type == "string" {
			all = append(all, static.Read{Resource: static.Any, Path: path})
		}
		for _, name := range schema.Fields() {
			if len(path) < depth {
				walk(path.Child(name), schema.Properties[name])
			}
		}
	}
	if status, _ := schema.At(model.Path{"status"}); status != nil {
		walk(model.Path{"status"}, status)
	}
	return all
}

func lastKey(path model.Path) string {
	keys := path.Names()
	if len(keys) == 0 {
		return ""
	}
	return keys[len(keys)-1]
}
