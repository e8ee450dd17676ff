package reports

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/analyze/migration"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// MigrationFiles returns the files that a plan's steps use, by name. What has no id is in none.
func MigrationFiles(plan *migration.Plan) (map[string][]byte, error) {
	files := map[string][]byte{}
	mappings := slices.DeleteFunc(slices.Clone(plan.Resources), func(m *migration.Mapping) bool { return !m.Importable() })
	if len(mappings) == 0 || plan.KeepHCL || plan.Route == migration.FromTerraform {
		return files, nil
	}
	var err error
	switch plan.To {
	case model.Pulumi:
		files[migration.PulumiImportFile], err = pulumiImports(mappings)
	case model.Crossplane:
		mappings = slices.DeleteFunc(mappings, func(m *migration.Mapping) bool { return m.Manifest == nil })
		if len(mappings) > 0 {
			files[migration.ObserveFile], err = observedResources(mappings, plan.Namespace)
		}
	case model.OpenTofu:
		files[migration.ImportBlocksFile], err = importBlocks(mappings, plan.Route)
	}
	if err == nil && len(plan.Forget) > 0 {
		files[migration.RemovedFile], err = removedBlocks(plan.Forget)
	}
	return files, err
}

func pulumiImports(mappings []*migration.Mapping) ([]byte, error) {
	type resource struct {
		Type string `json:"type"`
		Name string `json:"name"`
		ID   string `json:"id"`
	}
	resources := make([]resource, len(mappings))
	for i, m := range mappings {
		resources[i] = resource{m.Type, m.Name, m.ID}
	}
	var out bytes.Buffer
	err := writeJSON(&out, map[string]any{"resources": resources})
	return out.Bytes(), err
}

func importBlocks(mappings []*migration.Mapping, route migration.Route) ([]byte, error) {
	file := hclwrite.NewEmptyFile()
	for _, m := range mappings {
		address := m.Name
		if route != migration.ToRoot {
			address = m.Type + "." + m.Name
		}
		to, err := parseAddress(address)
		if err != nil {
			return nil, err
		}
		body := appendBlock(file, "import")
		body.SetAttributeTraversal("to", to)
		body.SetAttributeValue("id", cty.StringVal(m.ID))
	}
	return file.Bytes(), nil
}

func parseAddress(address string) (hcl.Traversal, error) {
	traversal, diagnostics := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, fmt.Errorf("%q is no address that a block can name", address)
	}
	return traversal, nil
}

func removedBlocks(addresses []string) ([]byte, error) {
	file := hclwrite.NewEmptyFile()
	for _, address := range addresses {
		from, err := parseAddress(address)
		if err != nil {
			return nil, err
		}
		body := appendBlock(file, "removed")
		body.SetAttributeTraversal("from", from)
		body.AppendNewline()
		body.AppendNewBlock("lifecycle", nil).Body().SetAttributeValue("destroy", cty.False)
	}
	return file.Bytes(), nil
}

func appendBlock(file *hclwrite.File, kind string) *hclwrite.Body {
	if len(file.Body().Blocks()) > 0 {
		file.Body().AppendNewline()
	}
	return file.Body().AppendNewBlock(kind, nil).Body()
}

func observedResources(mappings []*migration.Mapping, namespace string) ([]byte, error) {
	type object = map[string]any
	var out bytes.Buffer
	for i, m := range mappings {
		kind, group, _ := strings.Cut(m.Type, ".")
		metadata := object{"name": m.Name, "namespace": namespace, "annotations": object{"crossplane.io/external-name": m.ID}}
		maps.Copy(metadata, m.Manifest.Metadata)
		document := object{"apiVersion": group + "/" + m.Manifest.Version, "kind": kind, "metadata": metadata, "spec": m.Manifest.Spec}
		text, err := yaml.Dump(model.Copy(document, withoutJSONNumber), yaml.WithLineWidth(-1))
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out.WriteString("---\n")
		}
		if len(m.Manifest.LeftOut) > 0 {
			out.WriteString("# Left out: " + plain(strings.Join(m.Manifest.LeftOut, ", ")) + "\n")
		}
		out.Write(text)
	}
	return out.Bytes(), nil
}

// withoutJSONNumber keeps a number from being written as text.
func withoutJSONNumber(value any) any {
	if number, is := value.(json.Number); is {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: number.String()}
	}
	return value
}
