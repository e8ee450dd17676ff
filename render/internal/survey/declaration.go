package survey

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/cluster"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/inspect"
	"github.com/iac-advisor/iac-advisor/render/internal/manifest"
)

// declare adds a declaration. An XR goes by its address, and the others by their name.
func (s *survey) declare(kind string, o *manifest.Object, values model.Values, details map[string]any) {
	name := s.addresses[o]
	if name == "" {
		name = o.Address()
	}
	if kind != "xr" && kind != "object" {
		name = strings.TrimPrefix(name, o.Kind+"/")
	}
	s.graph.Declarations = append(s.graph.Declarations, &model.Declaration{Kind: kind, Name: name, Values: values, Source: o.Source(), Details: details})
}

// addComposition adds a Composition with what its inspection found.
func (s *survey) addComposition(c *cluster.Composition, report *inspect.Report, used bool) {
	s.graph.Facts, s.graph.Hidden = append(s.graph.Facts, report.Facts...), append(s.graph.Hidden, report.Hidden...)
	s.gaps.Add(report.Gaps.List...)
	var steps []any
	for _, step := range c.Steps {
		steps = append(steps, map[string]any{"step": step.Name, "function": step.Function, "builtin": step.Builtin, "version": step.Version})
	}
	// The steps' inputs are long, and can hold secrets that only a render shows.
	inputs := function.With(c.Object.Fields, "spec", function.Object{"compositeTypeRef": function.Get[any](c.Object.Fields, "spec", "compositeTypeRef")})
	s.declare("composition", c.Object, model.Values{Inputs: inputs, Secrets: report.Literals}, map[string]any{"steps": steps, "used": used, "digest": digest(c)})
	if !used && s.prior.changed(c) {
		s.gaps.Add(model.Gap{
			Code: model.GapCompositionUnused, Subject: c.Object.Address(), Location: c.Object.Locate(model.Path{"metadata", "name"}),
			Reason: fmt.Sprintf("Composition %s changed and no XR of the repository uses it, so what the change does to the XRs in a cluster was not checked", c.Name),
			Remedy: "add an example XR that uses it",
		})
	}
}

// declareRoles lists the ClusterRoles that Crossplane gets: by aggregation, or by a binding.
func (s *survey) declareRoles() {
	foreign := s.cluster.Visible(".", manifest.Foreign)
	bound := map[string]bool{}
	for _, o := range foreign {
		if o.Kind == "ClusterRoleBinding" && slices.ContainsFunc(function.Get[[]any](o.Fields, "subjects"), isCrossplane) {
			bound[o.Text("roleRef", "name")] = true
		}
	}
	if bound["cluster-admin"] {
		everything := []any{"*"}
		s.graph.Declarations = append(s.graph.Declarations, &model.Declaration{Kind: "cluster_role", Name: "cluster-admin", Values: model.Values{
			Inputs: function.Object{"rules": []any{function.Object{"apiGroups": everything, "resources": everything, "verbs": everything}}},
		}})
	}
	for _, o := range foreign {
		if o.Kind == "ClusterRole" && (bound[o.Name] || o.Text("metadata", "labels", "rbac.crossplane.io/aggregate-to-crossplane") == "true") {
			s.declare("cluster_role", o, model.Values{Inputs: o.Fields}, nil)
		}
	}
}

func isCrossplane(subject any) bool {
	fields, _ := subject.(function.Object)
	return fields["kind"] == "ServiceAccount" && fields["name"] == "crossplane"
}
