package schemas

import (
	"maps"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// A form says what a schema describes.
type form int

const (
	fragment form = iota
	wholeObject
	// objectWithOwnStatus has its status as a subresource, which a create or an apply does not write.
	objectWithOwnStatus
)

// compiled holds one schema in the form that each stage of validation needs.
type compiled struct {
	form       form
	structural *structural.Structural
	schema     *Schema
	// values is nil for a schema that does not compile, and rules for one that has none.
	values func() *jsonschema.Schema
	rules  func() *cel.Validator
}

// compile returns nil for a schema that is missing or that uses what Kubernetes does not support.
func compile(props *extv1.JSONSchemaProps, form form) *compiled {
	var internal apiextensions.JSONSchemaProps
	if props == nil || extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(props, &internal, nil) != nil {
		return nil
	}
	s, err := structural.NewStructural(&internal)
	if err != nil {
		return nil
	}
	c := &compiled{form: form, structural: s, schema: fromStructural(s)}
	c.schema.Embedded = form != fragment
	c.values = sync.OnceValue(func() *jsonschema.Schema { return compileValues(c.written()) })
	c.rules = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(s, form != fragment, celconfig.PerCallLimit) })
	return c
}

// written leaves out a status that is never validated, and that is half of a provider's schema.
func (c *compiled) written() *structural.Structural {
	s := *c.structural
	if c.form == objectWithOwnStatus {
		s.Properties = maps.Clone(s.Properties)
		delete(s.Properties, "status")
	}
	return &s
}
