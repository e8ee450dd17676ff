package main

import (
	"reflect"
	"strings"

	"k8s.io/client-go/kubernetes/scheme"
)

// addNewerFields lets pass the fields that the module k8s.io/api has and the server lacks, so that
// an object for a newer cluster gets no false error.
func (c *collection) addNewerFields() {
	types := map[[2]string]reflect.Type{}
	for gvk, goType := range scheme.Scheme.AllKnownTypes() {
		types[[2]string{gvk.GroupVersion().String(), gvk.Kind}] = goType
	}
	for _, k := range c.kinds {
		if goType := types[[2]string{k.APIVersion, k.Kind}]; goType != nil {
			c.widen(c.schemas[k.Schema], goType)
		}
	}
}

func (c *collection) widen(schema object, goType reflect.Type) {
	if ref, isRef := schema["$ref"].(string); isRef {
		schema = c.schemas[ref]
	}
	switch properties := objectAt(schema, "properties"); {
	case goType.Kind() == reflect.Pointer:
		c.widen(schema, goType.Elem())
	case goType.Kind() == reflect.Slice:
		c.widen(objectAt(schema, "items"), goType.Elem())
	case goType.Kind() == reflect.Map:
		c.widen(objectAt(schema, "additionalProperties"), goType.Elem())
	case goType.Kind() == reflect.Struct && properties != nil:
		for field := range goType.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case name == "" && field.Anonymous:
				c.widen(schema, field.Type)
			case name == "" || name == "-":
			case properties[name] == nil:
				properties[name] = open()
			default:
				c.widen(objectAt(properties, name), field.Type)
			}
		}
	}
}
