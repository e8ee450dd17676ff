package standalone

import (
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apiserver/pkg/cel/openapi/resolver"
	"k8s.io/kube-openapi/pkg/spec3"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

const schemaPrefix = "#/components/schemas/"

// openAPI holds what "kubectl get --raw /openapi/v3/..." prints.
type openAPI []*spec3.Components

func readOpenAPI(dir string) (openAPI, error) {
	if dir == "" {
		return nil, nil
	}
	files := filesIn(dir, ".json")
	if len(files) == 0 {
		return nil, fmt.Errorf("%s is not a folder with a .json file", dir)
	}
	var documents openAPI
	for _, file := range files {
		var document spec3.OpenAPI
		content, err := readFile(file)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(content, &document); err != nil {
			return nil, fileError(file, err)
		}
		if document.Components != nil {
			documents = append(documents, document.Components)
		}
	}
	return documents, nil
}

// schema returns a kind's schema with its references filled in, or nil.
func (o openAPI) schema(apiVersion, kind string) function.Object {
	for _, components := range o {
		for name, schema := range components.Schemas {
			if schema != nil && describes(schema, apiVersion, kind) {
				return flatten(components, name)
			}
		}
	}
	return nil
}

func describes(schema *spec.Schema, apiVersion, kind string) bool {
	kinds, _ := schema.Extensions["x-kubernetes-group-version-kind"].([]any)
	if len(kinds) != 1 {
		return false
	}
	only, _ := kinds[0].(function.Object)
	return only["kind"] == kind && strings.TrimPrefix(function.Text(only, "group")+"/"+function.Text(only, "version"), "/") == apiVersion
}

func flatten(components *spec3.Components, name string) function.Object {
	flat, err := resolver.PopulateRefs(func(ref string) (*spec.Schema, bool) {
		schema := components.Schemas[strings.TrimPrefix(ref, schemaPrefix)]
		return schema, schema != nil
	}, schemaPrefix+name)
	if err != nil {
		return nil
	}
	var object function.Object
	if encoded, err := json.Marshal(flat); err != nil || json.Unmarshal(encoded, &object) != nil {
		return nil
	}
	return function.Copy(object)
}
