package check

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/check/behavior"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
)

// A root is one of the repository's XRs or claims.
type root struct {
	object    *load.Object
	address   string
	selection *simulate.Selection
	// composition is nil if it cannot be rendered.
	composition *simulate.Composition
	concerned   bool
}

func (b *builder) isRoot(o *load.Object) bool {
	return !isSnapshot(o) && (o.Role == load.XR || o.Role == load.Claim || b.cluster.IsComposite(o.File(), o.Fields))
}

// isSnapshot reports whether an object was copied from a cluster or a render, as the observed and
// expected resources of a test are. Nobody applies those.
func isSnapshot(o *load.Object) bool {
	metadata := function.Get[function.Object](o.Fields, "metadata")
	return function.Get[any](metadata, "annotations", run.NameAnnotation) != nil ||
		function.Get[any](o.Fields, "status", "atProvider") != nil ||
		o.Role != load.XRD && o.Role != load.Composition && len(function.Get[[]any](o.Fields, "status", "conditions")) > 0
}

func (b *builder) roots() []*root {
	anyComposition := slices.ContainsFunc(b.cluster.Visible(".", load.Composition, load.XRD, load.EnvironmentConfig), func(o *load.Object) bool { return b.asked(o.File()) })
	var roots []*root
	for _, o := range b.cluster.Objects {
		if (anyComposition || b.follows(o)) && b.isRoot(o) {
			roots = append(roots, &root{object: o, address: b.addresses[o]})
		}
	}
	return roots
}

// follows reports whether an object is under the paths, or was in the base: moving away deletes nothing.
func (b *builder) follows(o *load.Object) bool {
	return b.asked(o.File()) || b.prior.files[b.addresses[o]] != ""
}

// concerns reports whether an XR, or what it is rendered from, is under the paths.
func (b *builder) concerns(r *root, xrs []*behavior.SimulatedXR) bool {
	return b.follows(r.object) || slices.ContainsFunc(xrs, func(x *behavior.SimulatedXR) bool {
		c := x.Composition
		return b.asked(c.Object.File()) || c.XRD != nil && b.asked(c.XRD.File())
	})
}

// choose returns the Composition that an XR is rendered with, or nil. Crossplane writes its choice
// into the XR, so one that exists keeps it until a reference says otherwise.
func (b *builder) choose(selection *simulate.Selection, address string) *simulate.Composition {
	if len(selection.Matches) == 0 {
		return nil
	}
	chosen := selection.Matches[0]
	if selection.Method != simulate.ByReference && selection.Method != simulate.Enforced {
		kept := slices.IndexFunc(selection.Candidates, func(o *load.Object) bool { return o.Name == b.prior.compositionOf[address] })
		if kept >= 0 {
			chosen = selection.Candidates[kept]
		}
	}
	if c := b.cluster.Compile(chosen); b.usable(c) {
		return c
	}
	return nil
}

// addRoot declares an XR, and tells how its Composition was chosen.
func (b *builder) addRoot(r *root) {
	details := map[string]any{"claim": r.object.Role == load.Claim, "composition": ""}
	if r.composition != nil {
		details["composition"] = r.composition.Name
	}
	b.declare("xr", r.object, b.written(r.object), details)
	b.addSelection(r)
}

func (b *builder) addSelection(r *root) {
	at := r.object.Locate(r.selection.Path)
	placeholder := slices.ContainsFunc(r.object.Unknown, func(path model.Path) bool { return path.HasPrefix(r.selection.Path) })
	if data := behavior.SelectionFact(r.selection, isSample(r.object)); data != nil && !b.refused[r.object] && !placeholder {
		data.XR = r.address
		b.graph.Facts = append(b.graph.Facts, &model.Fact{Address: r.address, Data: data, Source: model.Source{Location: at}})
	}
	gap, found := behavior.SelectionGap(r.selection, r.address, at)
	switch {
	case found:
		b.gaps.Add(gap)
	case r.composition == nil:
		b.gaps.Add(model.Gap{
			Code: model.GapNotRendered, Subject: r.address, Location: r.object.Locate(nil), Hides: gap.Hides,
			Reason: fmt.Sprintf("%s was not rendered, since a cluster would refuse it, its XRD or its Composition", r.address),
			Remedy: "correct what the findings on them describe",
		})
	case r.selection.Manual && b.prior.compositionOf[r.address] != "" && b.prior.changed(r.composition):
		b.gaps.Add(model.Gap{
			Code: model.GapOtherRevision, Subject: r.address, Location: r.object.Locate(nil), Hides: gap.Hides,
			Reason: fmt.Sprintf("%s has the update policy Manual, so the change to Composition %s reaches it only when its revision is moved on", r.address, r.composition.Name),
			Remedy: "read its steps as what that move will do",
		})
	case !slices.Contains(r.selection.Matches, r.composition.Object):
		b.graph.Notes = append(b.graph.Notes, fmt.Sprintf("%s keeps Composition %s, since Crossplane chooses only once; a compositionRef moves it", r.address, r.composition.Name))
	}
}
