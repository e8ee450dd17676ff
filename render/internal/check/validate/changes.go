package validate

import (
	"reflect"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// Changes compares an XRD with the one of its name among the base's declarations of kind "xrd", whose
// inputs are whole XRDs. prior may be nil.
func Changes(prior *model.Graph, xrd *load.Object) []*model.Fact {
	before := baseXRD(prior, xrd)
	if before == nil || xrd.Definition == nil || reflect.DeepEqual(before["spec"], xrd.Fields["spec"]) {
		return nil
	}
	earlier := schemas.Define(before)
	if earlier == nil {
		return nil
	}
	var facts []*model.Fact
	for _, change := range xrd.Definition.Changes(earlier) {
		facts = append(facts, &model.Fact{
			Address: xrd.Address(), Source: model.Source{Location: xrd.Locate(change.At)},
			Data: &model.XRDChange{
				Kind: xrd.Definition.Kind, Change: change.Kind, Version: change.Version,
				Field: change.Field.String(), Problem: change.Problem, Certain: change.Certain,
			},
		})
	}
	return facts
}

// baseXRD returns the base's XRD of the same name in the same file, or else the only one of that
// name, which has moved. A repository of examples can hold several unrelated XRDs of one name.
func baseXRD(prior *model.Graph, xrd *load.Object) map[string]any {
	if prior == nil {
		return nil
	}
	var elsewhere []map[string]any
	for _, declaration := range prior.Declarations {
		if name, _ := (model.Path{"metadata", "name"}).In(declaration.Inputs); declaration.Kind != "xrd" || name != xrd.Name {
			continue
		}
		if declaration.Location.File == xrd.File() {
			return declaration.Inputs
		}
		elsewhere = append(elsewhere, declaration.Inputs)
	}
	if len(elsewhere) == 1 && !xrd.SharesName {
		return elsewhere[0]
	}
	return nil
}
