package value

import (
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
)

// WithDefaults fills in the defaults of a type constraint's optional attributes.
func (v *Value) WithDefaults(defaults *typeexpr.Defaults) *Value {
	if defaults == nil || v.kind < List || v.Opaque() {
		return v
	}
	if v.IsMapping() && len(defaults.DefaultValues) > 0 {
		v = v.fill(defaults)
	}
	if len(defaults.Children) == 0 {
		return v
	}
	return v.Rebuild(func(i int, item *Value) *Value {
		key := ""
		switch {
		case defaults.Type.IsObjectType() && v.IsMapping():
			key = v.keys[i]
		case defaults.Type.IsTupleType():
			key = strconv.Itoa(i)
		}
		return item.WithDefaults(defaults.Children[key])
	})
}

func (v *Value) fill(defaults *typeexpr.Defaults) *Value {
	fields := make(map[string]*Value, len(v.items)+len(defaults.DefaultValues))
	for i, item := range v.items {
		fields[v.keys[i]] = item
	}
	for key, fallback := range defaults.DefaultValues {
		if item := fields[key]; item == nil || item.kind == Null {
			if converted, err := FromCty(fallback); err == nil {
				fields[key] = converted
			}
		}
	}
	filled := Mapping(Object, fields)
	return v.withItems(Object, filled.keys, filled.items)
}
