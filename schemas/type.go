package schemas

import (
	"encoding/json"
	"math"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"

	"github.com/iac-advisor/iac-advisor/internal/model"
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

// copyObject never returns nil.
func copyObject(object map[string]any) map[string]any {
	if object == nil {
		return map[string]any{}
	}
	return model.Copy(object, decodedNumber)
}

// decodedNumber gives a number the type that the API server decodes it to.
func decodedNumber(value any) any {
	switch value := value.(type) {
	case int:
		return int64(value)
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		}
		fraction, _ := value.Float64()
		return decodedNumber(fraction)
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < math.MaxInt64 {
			return int64(value)
		}
	}
	return value
}
