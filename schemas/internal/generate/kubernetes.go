package main

import (
	"context"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/schemas/internal/apiserver"
)

// replaced holds the schemas of the types that decode themselves, whose OpenAPI is not structural.
var replaced = map[string]object{
	"Quantity":        {"format": "resource-quantity"},
	"IntOrString":     {"x-kubernetes-int-or-string": true, "minimum": math.MinInt32, "maximum": math.MaxInt32},
	"RawExtension":    open(),
	"FieldsV1":        open(),
	"JSONSchemaProps": open(),
}

func open() object { return object{"x-kubernetes-preserve-unknown-fields": true} }

// addKubernetes adds each kind that the server lets a client create.
func (c *collection) addKubernetes(ctx context.Context, server *apiserver.Server) error {
	var index struct{ Paths map[string]any }
	if err := server.Get(ctx, "/openapi/v3", &index); err != nil {
		return err
	}
	for groupPath := range index.Paths {
		if groupPath == "api/v1" || strings.HasPrefix(groupPath, "apis/") && strings.Count(groupPath, "/") == 2 {
			if err := c.addGroup(ctx, server, groupPath); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *collection) addGroup(ctx context.Context, server *apiserver.Server, groupPath string) error {
	var document struct {
		Components struct{ Schemas map[string]object }
	}
	var discovery struct {
		GroupVersion string
		Resources    []struct {
			Name, Kind string
			Namespaced bool
			Verbs      []string
		}
	}
	if err := server.Get(ctx, "/openapi/v3/"+groupPath, &document); err != nil {
		return err
	}
	if err := server.Get(ctx, "/"+groupPath, &discovery); err != nil {
		return err
	}
	for _, resource := range discovery.Resources {
		if !slices.Contains(resource.Verbs, "create") || !slices.Contains(resource.Verbs, "list") {
			continue
		}
		k := kind{APIVersion: discovery.GroupVersion, Kind: resource.Kind, Plural: resource.Name, Scope: "Cluster", Native: true}
		if resource.Namespaced {
			k.Scope = "Namespaced"
		}
		for name, schema := range document.Components.Schemas {
			if strings.HasSuffix(name, "."+k.Kind) && schema["x-kubernetes-group-version-kind"] != nil {
				k.Schema = name
			}
		}
		c.addNative(k.Schema, document.Components.Schemas)
		c.kinds = append(c.kinds, k)
	}
	return nil
}

func (c *collection) addNative(name string, published map[string]object) {
	if schema := replaced[strings.TrimPrefix(path.Ext(name), ".")]; schema != nil {
		c.schemas[name] = schema
	} else if c.schemas[name] == nil {
		c.schemas[name] = c.native(published[name], published)
	}
}

// native keeps what the server enforces. An empty string stands for an enum's default, and the
// published defaults are mostly Go's zero values.
func (c *collection) native(schema object, published map[string]object) object {
	if wrapped, _ := schema["allOf"].([]any); len(wrapped) == 1 {
		schema, _ = wrapped[0].(object)
	}
	if ref, isRef := schema["$ref"].(string); isRef {
		c.addNative(path.Base(ref), published)
		return object{"$ref": path.Base(ref)}
	}
	out := object{}
	for _, keyword := range []string{"type", "format", "required"} {
		if schema[keyword] != nil {
			out[keyword] = schema[keyword]
		}
	}
	// The format "byte" refuses an empty string and line breaks, which Go's decoder takes.
	if schema["format"] == "byte" {
		out["format"] = "base64-text"
	}
	if schema["format"] == "int32" {
		out["minimum"], out["maximum"] = math.MinInt32, math.MaxInt32
	}
	if values, isEnum := schema["enum"].([]any); isEnum {
		out["enum"] = append(slices.DeleteFunc(values, func(value any) bool { return value == "" }), "")
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if child := objectAt(schema, keyword); child != nil {
			out[keyword] = c.native(child, published)
		}
	}
	// Go decodes a null item to a zero value.
	if items := objectAt(out, "items"); items != nil {
		items["nullable"] = true
	}
	properties := object{}
	for name := range objectAt(schema, "properties") {
		properties[name] = c.native(objectAt(objectAt(schema, "properties"), name), published)
	}
	if len(properties) > 0 {
		out["properties"] = properties
	}
	return out
}
