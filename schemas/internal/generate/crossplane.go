package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

type crd struct {
	Spec struct {
		Group, Scope string
		Names        struct{ Kind, Plural string }
		Versions     []struct {
			Name   string
			Schema struct{ OpenAPIV3Schema object }
		}
	}
}

// addCrossplane adds the kinds that Crossplane installs, from the folder of their CRDs.
func (c *collection) addCrossplane(dir string) error {
	files, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if len(files) == 0 {
		return fmt.Errorf("%s holds no CRDs", dir)
	}
	for _, file := range files {
		var definition crd
		content, err := os.ReadFile(file)
		if err == nil {
			err = yaml.Unmarshal(content, &definition)
		}
		if err != nil {
			return err
		}
		c.addCRD(definition)
	}
	return nil
}

func (c *collection) addCRD(definition crd) {
	spec := definition.Spec
	// Only Crossplane writes revisions.
	if strings.HasSuffix(spec.Names.Kind, "Revision") {
		return
	}
	for _, version := range spec.Versions {
		name := spec.Group + "." + version.Name + "." + spec.Names.Kind
		c.schemas[name] = undescribed(version.Schema.OpenAPIV3Schema)
		c.kinds = append(c.kinds, kind{
			APIVersion: spec.Group + "/" + version.Name, Kind: spec.Names.Kind,
			Plural: spec.Names.Plural, Scope: spec.Scope, Schema: name,
		})
	}
}

func undescribed(schema object) object {
	delete(schema, "description")
	for name := range objectAt(schema, "properties") {
		undescribed(objectAt(objectAt(schema, "properties"), name))
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if child := objectAt(schema, keyword); child != nil {
			undescribed(child)
		}
	}
	return schema
}
