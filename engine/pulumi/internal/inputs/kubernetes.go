package inputs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/schemas"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

var objectProblems = map[schemas.Reason]provider.Problem{
	schemas.UnknownField: provider.UnknownArgument, schemas.Missing: provider.Missing, schemas.WrongType: provider.WrongType,
	schemas.NotInEnum: provider.Enum, schemas.OutOfBounds: provider.Range,
}

// checkObject returns what the API server refuses in one of Kubernetes' own kinds.
func (c Checker) checkObject(t Type, values model.Values) []provider.Fault {
	module, _, _ := strings.Cut(strings.TrimPrefix(t.Token, "kubernetes:"), ":")
	kind, isPatch := strings.CutSuffix(urn.Member(t.Token), "Patch")
	builtin := schemas.Builtin(strings.TrimPrefix(module, "core/"), kind)
	// The SDKs rename the fields of a CRD's schema, and only the provider changes them back.
	if builtin == nil || kind == "CustomResourceDefinition" {
		return nil
	}
	validate := builtin.Validate
	if isPatch {
		validate = builtin.UnknownFields
	}
	var faults []provider.Fault
	for _, v := range validate(values.Inputs, values.HiddenPaths()) {
		keys := v.Path.Names()
		if len(keys) == 0 {
			continue
		}
		fault := provider.Fault{Path: v.Path, Problem: cmp.Or(objectProblems[v.Reason], provider.Format), Name: keys[len(keys)-1], Nearest: v.Nearest}
		fault.Message = fmt.Sprintf("%q in %s %s", c.spellPath(builtin, v.Path), t.Token, v.Problem)
		fault.Certain = true
		if v.Reason == schemas.UnknownField {
			// A newer cluster may have the field, and before version 4 the provider did not apply on the server.
			fault.Certain = v.Nearest != "" && (t.Version == nil || t.Version.Segments()[0] >= 4)
			fault.Nearest = c.spell(v.Nearest)
			fault.Obvious = suggest.Misspelling(fault.Name, v.Nearest, v.Choices) != ""
		}
		faults = append(faults, fault)
	}
	return faults
}

// spellPath leaves as they are the keys of maps, and those that the schema lacks.
func (c Checker) spellPath(of *schemas.Type, path model.Path) string {
	spelt := make(model.Path, len(path))
	for i, step := range path {
		spelt[i] = step
		parent, _ := of.Schema().At(path[:i])
		if name, isName := step.(string); isName && parent != nil && slices.Contains(parent.Fields(), name) {
			spelt[i] = c.spell(name)
		}
	}
	return spelt.String()
}
