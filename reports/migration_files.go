package reports

import (
	"bytes"
	"fmt"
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
	if len(mappings) == 0 || plan.KeepHCL {
		return files, nil
	}
	var err error
	switch plan.To {
	case model.Pulumi:
		files[migration.PulumiImportFile], err = pulumiImports(mappings)
	case model.Crossplane:
		files[migration.ObserveFile], err = observedResources(mappings, plan.Namespace)
	case model.OpenTofu:
		files[migration.ImportBlocksFile] = importBlocks(mappings)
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

func importBlocks(mappings []*migration.Mapping) []byte {
	file := hclwrite.NewEmptyFile()
	for _, m := range mappings {
		body := appendBlock(file, "import")
		body.SetAttributeTraversal("to", hcl.Traversal{hcl.TraverseRoot{Name: m.Type}, hcl.TraverseAttr{Name: m.Name}})
		body.SetAttributeValue("id", cty.StringVal(m.ID))
	}
	return file.Bytes()
}

func removedBlocks(addresses []string) ([]byte, error) {
	file := hclwrite.NewEmptyFile()
	for _, address := range addresses {
		from, diagnostics := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
		if diagnostics.HasErrors() {
			return nil, fmt.Errorf("%q is no address that a removed block can name", address)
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
	documents := make([]any, len(mappings))
	for i, m := range mappings {
		kind, group, _ := strings.Cut(m.Type, ".")
		documents[i] = object{
			"apiVersion": group + "/v1beta1", "kind": kind,
			"metadata": object{"name": m.Name, "namespace": namespace, "annotations": object{"crossplane.io/external-name": m.ID}},
			"spec":     object{"managementPolicies": []string{"Observe"}, "forProvider": m.ForProvider},
		}
	}
	return yaml.Dump(documents, yaml.WithAllDocuments(), yaml.WithLineWidth(-1))
}
