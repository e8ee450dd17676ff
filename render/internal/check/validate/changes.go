package validate

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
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
		if declaration.Kind != "xrd" || function.Get[any](declaration.Inputs, "metadata", "name") != xrd.Name {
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

// DeletedCompositions finds the base's Compositions that are gone while their XRD stays. The XRs
// surely lose theirs if no other is left, or if the XRD still names it.
func DeletedCompositions(prior *model.Graph, xrds, compositions []*load.Object) []*model.Fact {
	var facts []*model.Fact
	for _, d := range prior.Declarations {
		if d.Kind != "composition" || d.Details["sample"] == true {
			continue
		}
		name := function.Text(d.Inputs, "metadata", "name")
		composite := function.Get[function.Object](d.Inputs, "spec", "compositeTypeRef")
		group, kind := function.Group(composite), function.Text(composite, "kind")
		index := slices.IndexFunc(xrds, func(o *load.Object) bool {
			return !o.IsSample() && o.Definition != nil && o.Definition.Group == group && o.Definition.Kind == kind
		})
		if index < 0 || slices.ContainsFunc(compositions, func(o *load.Object) bool { return o.Name == name && !o.IsSample() }) {
			continue
		}
		othersLeft := slices.ContainsFunc(compositions, func(o *load.Object) bool {
			apiVersion, otherKind := o.CompositeType()
			return !o.IsSample() && otherKind == kind && strings.HasPrefix(apiVersion, group+"/")
		})
		stillNamed := name == cmp.Or(xrds[index].Text("spec", "enforcedCompositionRef", "name"), xrds[index].Text("spec", "defaultCompositionRef", "name"))
		at := d.Location
		at.Revision = model.BaseRevision
		facts = append(facts, &model.Fact{
			Address: "Composition/" + name, Source: model.Source{Location: at},
			Data: &model.XRDChange{Kind: kind, Change: "composition", Problem: "loses Composition " + name, Certain: !othersLeft || stillNamed},
		})
	}
	return facts
}
