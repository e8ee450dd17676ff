package schemas

import (
	"encoding/json"
	"math"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
)

// A Type is one kind in one version. It is safe for concurrent use.
type Type struct {
	APIVersion, Kind, Plural string
	Scope                    Scope
	Served                   bool
	Claim                    bool
	// Definition is nil for a built-in kind.
	Definition *Definition

	// native marks a kind that the API server decodes into Go types, and not through a CRD.
	native   bool
	compiled func() *compiled
}

// Schema returns the schema of a whole object, with the fields that Crossplane adds to an XR or a
// claim. It is nil if the definition has none that can be read.
func (t *Type) Schema() *Schema {
	if c := t.compiled(); c != nil {
		return c.schema
	}
	return nil
}

// Default returns a copy of an object with the schema's defaults, and without the nulls that the
// API server drops.
func (t *Type) Default(object map[string]any) map[string]any {
	object = copyObject(object)
	if c := t.compiled(); c != nil {
		defaulting.PruneNonNullableNullsWithoutDefaults(object, c.structural)
		defaulting.Default(object, c.structural)
	}
	return object
}

func copyObject(object map[string]any) map[string]any {
	copied := make(map[string]any, len(object))
	for key, value := range object {
		copied[key] = copyValue(value)
	}
	return copied
}

// copyValue also gives numbers the types that the API server decodes them to.
func copyValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return copyObject(value)
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = copyValue(item)
		}
		return copied
	case int:
		return int64(value)
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		}
		fraction, _ := value.Float64()
		return copyValue(fraction)
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < math.MaxInt64 {
			return int64(value)
		}
	}
	return value
}
