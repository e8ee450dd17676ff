package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// declare adds a declaration. An XR goes by its address, and the others by their name.
func (b *builder) declare(kind string, o *load.Object, values model.Values, details map[string]any) {
	name := cmp.Or(b.addresses[o], o.Address())
	if kind != "xr" && kind != "object" {
		name = strings.TrimPrefix(name, o.Kind+"/")
	}
	b.graph.Declarations = append(b.graph.Declarations, &model.Declaration{Kind: kind, Name: name, Values: values, Source: o.Source(), Details: details})
}

// addComposition adds a Composition with what its analyzer found.
func (b *builder) addComposition(cc *compositionCheck) {
	c, report := cc.composition, cc.report
	b.graph.Facts = append(b.graph.Facts, report.Facts...)
	b.graph.Hidden = append(b.graph.Hidden, report.Hidden...)
	b.gaps.Add(report.Gaps.List...)
	var steps []any
	for _, step := range c.Steps {
		steps = append(steps, map[string]any{"step": step.Name, "function": step.Function, "builtin": step.Builtin, "version": step.Version})
	}
	// The steps' inputs are long, and can hold secrets that only a render shows.
	inputs := function.With(c.Object.Fields, "spec", function.Object{"compositeTypeRef": function.Get[any](c.Object.Fields, "spec", "compositeTypeRef")})
	b.declare("composition", c.Object, model.Values{Inputs: inputs, Secrets: report.Literals}, map[string]any{"steps": steps, "used": cc.used, "digest": digest(c), "sample": c.Object.IsSample()})
	b.graph.Synthetic = append(b.graph.Synthetic, cc.changes...)
	b.noteLosses(cc)
	if !cc.used && !cc.compared && b.prior.changed(c) {
		b.gaps.Add(model.Gap{
			Code: model.GapCompositionUnused, Subject: c.Object.Address(), Location: c.Object.Locate(model.Path{"metadata", "name"}),
			Reason: fmt.Sprintf("Composition %s changed, no XR of the repository uses it and none generated from its XRD got through both versions, so what the change does to the XRs in a cluster was not checked", c.Name),
			Remedy: "add an example XR that uses it",
		})
	}
}

// declareRoles lists the ClusterRoles that Crossplane gets: by aggregation, or by a binding.
func (b *builder) declareRoles() {
	foreign := b.cluster.Visible(".", load.Foreign)
	bound := map[string]bool{}
	for _, o := range foreign {
		if o.Kind == "ClusterRoleBinding" && slices.ContainsFunc(function.Get[[]any](o.Fields, "subjects"), isCrossplane) {
			bound[o.Text("roleRef", "name")] = true
		}
	}
	if bound["cluster-admin"] {
		everything := []any{"*"}
		b.graph.Declarations = append(b.graph.Declarations, &model.Declaration{Kind: "cluster_role", Name: "cluster-admin", Values: model.Values{
			Inputs: function.Object{"rules": []any{function.Object{"apiGroups": everything, "resources": everything, "verbs": everything}}},
		}})
	}
	for _, o := range foreign {
		if o.Kind == "ClusterRole" && (bound[o.Name] || o.Text("metadata", "labels", "rbac.crossplane.io/aggregate-to-crossplane") == "true") {
			b.declare("cluster_role", o, model.Values{Inputs: o.Fields}, nil)
		}
	}
}

func isCrossplane(subject any) bool {
	fields, _ := subject.(function.Object)
	return fields["kind"] == "ServiceAccount" && fields["name"] == "crossplane"
}
