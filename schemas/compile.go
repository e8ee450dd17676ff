package schemas

import (
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// compiled holds one schema in the form that each stage of validation needs.
type compiled struct {
	// resource is false for the schema of a part of an object.
	resource   bool
	structural *structural.Structural
	schema     *Schema
	// values is nil for a schema that does not compile, and rules for one that has none.
	values func() *jsonschema.Schema
	rules  func() *cel.Validator
}

// compile returns nil for a schema that is missing or that uses what Kubernetes does not support.
func compile(props *extv1.JSONSchemaProps, resource bool) *compiled {
	var internal apiextensions.JSONSchemaProps
	if props == nil || extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(props, &internal, nil) != nil {
		return nil
	}
	s, err := structural.NewStructural(&internal)
	if err != nil {
		return nil
	}
	c := &compiled{
		resource: resource, structural: s, schema: fromStructural(s),
		values: sync.OnceValue(func() *jsonschema.Schema { return compileValues(s) }),
		rules:  sync.OnceValue(func() *cel.Validator { return cel.NewValidator(s, resource, celconfig.PerCallLimit) }),
	}
	c.schema.Embedded = resource
	return c
}
