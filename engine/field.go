package engine

import (
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

var embeddedSchemas = sync.OnceValue(provider.New)

// newestSchema returns nil for an OpenTofu type that no embedded schema has.
func newestSchema(resourceType string) *provider.Schema {
	name, _, _ := strings.Cut(resourceType, "_")
	schema, _ := embeddedSchemas().Select(provider.Requirement{Source: name}).Type(provider.Resource, resourceType)
	return schema
}

// field describes one of the resource's inputs, as far as a schema is known.
func (c *comparison) field(path model.Path) model.Field {
	switch {
	case c.step.After.Schema != nil:
		return c.step.After.Schema.FieldAt(path)
	case c.bridgesSchemas && c.entry != nil:
		return c.bridgedField(path)
	}
	return model.Field{}
}

// bridgedField finds a Pulumi input in the newest schema of the type that its own wraps.
func (c *comparison) bridgedField(path model.Path) model.Field {
	wrapped := catalog.Lookup(model.OpenTofu, c.entry.ID)
	if _, wraps := c.entry.OwnKey(nil, "id"); !wraps || wrapped == nil {
		return model.Field{}
	}
	var common, own model.Path
	for _, step := range path {
		if key, isKey := step.(string); isKey {
			key = c.entry.CommonKey(common, key)
			step, _ = wrapped.OwnKey(common, key)
			common = append(common, key)
		}
		own = append(own, step)
	}
	field := newestSchema(c.entry.ID).FieldAt(own)
	// Pulumi keeps every input in its state.
	field.WriteOnly = false
	return field
}

// mayFillIn reports whether the provider may give a value to a field that is not set.
func (c *comparison) mayFillIn(path model.Path) bool {
	if c.entry == nil {
		return c.field(path).Computed
	}
	_, hasDefault := c.entry.Defaults[path.Keys().String()]
	return hasDefault || catalog.Covers(c.entry.Computed, path) || c.field(path).Computed
}
