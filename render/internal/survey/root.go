package survey

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/cluster"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/inspect"
	"github.com/iac-advisor/iac-advisor/render/internal/manifest"
	"github.com/iac-advisor/iac-advisor/render/internal/pipeline"
)

// A root is one of the repository's XRs or claims.
type root struct {
	object    *manifest.Object
	address   string
	selection *cluster.Selection
	// composition is nil if it cannot be rendered.
	composition *cluster.Composition
	concerned   bool
}

func (s *survey) isRoot(o *manifest.Object) bool {
	return !isSnapshot(o) && (o.Role == manifest.XR || o.Role == manifest.Claim || s.cluster.IsComposite(o.File(), o.Fields))
}

// isSnapshot reports whether an object was copied from a cluster or a render, as the observed and
// expected resources of a test are. Nobody applies those.
func isSnapshot(o *manifest.Object) bool {
	metadata := function.Get[function.Object](o.Fields, "metadata")
	return function.Get[any](metadata, "annotations", pipeline.NameAnnotation) != nil ||
		function.Get[any](o.Fields, "status", "atProvider") != nil ||
		o.Role != manifest.XRD && o.Role != manifest.Composition && len(function.Get[[]any](o.Fields, "status", "conditions")) > 0
}

func (s *survey) roots() []*root {
	anyComposition := slices.ContainsFunc(s.cluster.Visible(".", manifest.Composition, manifest.XRD, manifest.EnvironmentConfig), func(o *manifest.Object) bool { return s.asked(o.File()) })
	var roots []*root
	for _, o := range s.cluster.Objects {
		if (anyComposition || s.follows(o)) && s.isRoot(o) {
			roots = append(roots, &root{object: o, address: s.addresses[o]})
		}
	}
	return roots
}

// follows reports whether an object is under the paths, or was in the base: moving away deletes nothing.
func (s *survey) follows(o *manifest.Object) bool {
	return s.asked(o.File()) || s.prior.files[s.addresses[o]] != ""
}

// concerns reports whether an XR, or what it is rendered from, is under the paths.
func (s *survey) concerns(r *root, trials []*inspect.Trial) bool {
	return s.follows(r.object) || slices.ContainsFunc(trials, func(t *inspect.Trial) bool {
		c := s.cluster.CompositionOf(t.XR)
		return s.asked(c.Object.File()) || c.XRD != nil && s.asked(c.XRD.File())
	})
}

// choose returns the Composition that an XR is rendered with, or nil. Crossplane writes its choice
// into the XR, so one that exists keeps it until a reference says otherwise.
func (s *survey) choose(selection *cluster.Selection, address string) *cluster.Composition {
	if len(selection.Matches) == 0 {
		return nil
	}
	chosen := selection.Matches[0]
	if selection.Method != cluster.ByReference && selection.Method != cluster.Enforced {
		kept := slices.IndexFunc(selection.Candidates, func(o *manifest.Object) bool { return o.Name == s.prior.compositionOf[address] })
		if kept >= 0 {
			chosen = selection.Candidates[kept]
		}
	}
	if c := s.cluster.Compile(chosen); s.usable(c) {
		return c
	}
	return nil
}

// addRoot declares an XR, and tells how its Composition was chosen.
func (s *survey) addRoot(r *root) {
	details := map[string]any{"claim": r.object.Role == manifest.Claim, "composition": ""}
	if r.composition != nil {
		details["composition"] = r.composition.Name
	}
	s.declare("xr", r.object, s.written(r.object), details)
	s.addSelection(r)
}

func (s *survey) addSelection(r *root) {
	at := r.object.Locate(r.selection.Path)
	placeholder := slices.ContainsFunc(r.object.Unknown, func(path model.Path) bool { return path.HasPrefix(r.selection.Path) })
	if data := inspect.SelectionFact(r.selection); data != nil && !s.refused[r.object] && !placeholder {
		data.XR = r.address
		s.graph.Facts = append(s.graph.Facts, &model.Fact{Address: r.address, Data: data, Source: model.Source{Location: at}})
	}
	gap, found := inspect.SelectionGap(r.selection, r.address, at)
	switch {
	case found:
		s.gaps.Add(gap)
	case r.composition == nil:
		s.gaps.Add(model.Gap{
			Code: model.GapNotRendered, Subject: r.address, Location: r.object.Locate(nil), Hides: gap.Hides,
			Reason: fmt.Sprintf("%s was not rendered, since a cluster would refuse it, its XRD or its Composition", r.address),
			Remedy: "correct what the findings on them describe",
		})
	case r.selection.Manual && s.prior.compositionOf[r.address] != "" && s.prior.changed(r.composition):
		s.gaps.Add(model.Gap{
			Code: model.GapOtherRevision, Subject: r.address, Location: r.object.Locate(nil), Hides: gap.Hides,
			Reason: fmt.Sprintf("%s has the update policy Manual, so the change to Composition %s reaches it only when its revision is moved on", r.address, r.composition.Name),
			Remedy: "read its steps as what that move will do",
		})
	case r.composition.Object != r.selection.Matches[0] && !slices.Contains(r.selection.Matches, r.composition.Object):
		s.graph.Notes = append(s.graph.Notes, fmt.Sprintf("%s keeps Composition %s, since Crossplane chooses only once; a compositionRef moves it", r.address, r.composition.Name))
	}
}
