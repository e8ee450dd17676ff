package hclprogram

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/inputs"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// checkInputs holds a resource of one of Pulumi's own providers against its package. The evaluator has checked the others.
func (t *translation) checkInputs(into *model.Graph, o *object, resource *model.Resource) {
	if t.schemas == nil || !strings.HasPrefix(o.Source, nativePrefix) || resource.Mode != model.Managed || resource.Uncertain {
		return
	}
	// As for Pulumi YAML, the runtime itself refuses what the package's schema lacks.
	checker, checked := inputs.Checker{Library: t.schemas, Runtime: "yaml"}, inputs.Type{Token: o.token}
	faults := slices.DeleteFunc(checker.Check(checked, resource.Values), dependsOnShape)
	if _, unknown := checker.Lookup(checked); unknown != nil && unknown.Certain && catalog.Lookup(model.OpenTofu, o.Type) == nil {
		faults = []provider.Fault{{Problem: provider.UnknownType, Name: o.Type, Certain: true, Message: fmt.Sprintf("%s has no resource type %s", o.Source, o.Type)}}
	}
	for _, fault := range faults {
		name, nearest := catalog.Snake(fault.Name), fault.Nearest
		if fault.Problem == provider.UnknownArgument {
			// Pulumi maps OpenTofu's names to its own, such as filename to code.
			if _, wrapped := o.spelling.schema.Field(name); wrapped {
				continue
			}
			nearest = catalog.Snake(nearest)
		}
		into.Facts = append(into.Facts, &model.Fact{Address: o.urn, Source: model.Source{Location: resource.Locate(fault.Path)}, Data: &model.InvalidInput{
			Problem: string(fault.Problem), Path: fault.Path.Keys().String(), Name: name, Nearest: nearest, Certain: fault.Certain,
			Misspelt: catalog.Snake(fault.Misspelt()),
			Message:  strings.ReplaceAll(fault.Message, fmt.Sprintf("%q", fault.Name), fmt.Sprintf("%q", name)),
		}})
	}
}

// dependsOnShape is true of the faults that a nested block could have only from how it was respelt.
func dependsOnShape(fault provider.Fault) bool {
	switch fault.Problem {
	case provider.Enum, provider.Range, provider.Length, provider.Format:
		return false
	case provider.UnknownArgument, provider.ReadOnly:
		return len(fault.Path) > 1
	case provider.Missing:
		return len(fault.Path) > 1 || len(fault.Path) == 1 && fault.Path[0] != fault.Name
	}
	return true
}
