package simulate

import (
	"path"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A Method is how an XR comes by its Composition.
type Method string

// The methods, in the order in which Crossplane tries them. ByKind is a choice among all.
const (
	Enforced    Method = "enforced"
	ByReference Method = "reference"
	BySelector  Method = "selector"
	ByDefault   Method = "default"
	ByKind      Method = "kind"
)

// A Selection is the search for one XR's Composition.
type Selection struct {
	// Kind is the XR's, also for a claim. XRD is nil if the repository lacks it.
	Kind string
	XRD  *load.Object

	Method Method
	// Path is the XR's field that decides. Name is the Composition that is referred to.
	Path   model.Path
	Name   string
	Labels function.Object
	// Candidates are the Compositions of the kind, the nearest first.
	Candidates, Matches []*load.Object

	// Manual says that an XR which exists stays on its revision.
	Manual bool
	// OtherRevision says that the XR asks for a revision which need not be the one in the repository.
	OtherRevision bool
}

// IsComposite reports whether an object is an XR or a claim: of an XRD, or of a Composition alone.
func (c *Cluster) IsComposite(from string, object function.Object) bool {
	apiVersion, kind := typeOf(object)
	return c.composed[groupKind(apiVersion, kind)] || c.xrd(from, apiVersion, kind) != nil
}

// Select finds the Compositions that Crossplane may choose for an XR or a claim in a file.
func (c *Cluster) Select(from string, object function.Object) *Selection {
	apiVersion, kind := typeOf(object)
	s := &Selection{Kind: kind, XRD: c.xrd(from, apiVersion, kind), Method: ByKind, Path: model.Path{"kind"}}
	var definition function.Object
	if s.XRD != nil {
		s.Kind = s.XRD.Definition.Kind
		definition = function.Get[function.Object](s.XRD.Fields, "spec")
	}
	// Files that hold no definitions see the same ones as their neighbours.
	if !c.defining[from] {
		from = path.Join(path.Dir(from), "*")
	}
	offer := c.offers.Get([3]string{from, apiVersion, kind}, func() offer { return c.offerFor(from, apiVersion, s) })
	s.Candidates = offer.own
	at := run.OwnFields(isLegacy(object, s.XRD))
	settings := function.At[function.Object](object, at)
	name := func(in function.Object, field string) string { return function.Text(in, field, "name") }
	switch {
	case name(definition, "enforcedCompositionRef") != "":
		s.Method, s.Name = Enforced, name(definition, "enforcedCompositionRef")
	case name(settings, "compositionRef") != "":
		s.Method = ByReference
		s.Name = name(settings, "compositionRef")
		s.Path = at.Child("compositionRef", "name")
	case settings["compositionSelector"] != nil:
		s.Method, s.Path = BySelector, at.Child("compositionSelector")
		s.Labels = function.Get[function.Object](settings, "compositionSelector", "matchLabels")
	case name(definition, "defaultCompositionRef") != "":
		s.Method, s.Name = ByDefault, name(definition, "defaultCompositionRef")
	}
	s.match(offer.own)
	if len(s.Matches) == 0 {
		s.match(offer.peers)
	}
	if s.XRD == nil {
		s.Matches = nearest(from, s.Matches)
	} else {
		s.prefer(func(o *load.Object) bool {
			return o.Text("spec", "compositeTypeRef", "apiVersion") == s.XRD.Definition.Referenceable()
		})
	}
	if !source.IsSample(from) {
		s.prefer(func(o *load.Object) bool { return !o.IsSample() })
	}
	s.readRevision(settings, definition)
	return s
}

// prefer keeps the matches that pass a test, if any does.
func (s *Selection) prefer(test func(*load.Object) bool) {
	if slices.ContainsFunc(s.Matches, test) {
		s.Matches = slices.DeleteFunc(s.Matches, func(o *load.Object) bool { return !test(o) })
	}
}

func (s *Selection) match(candidates []*load.Object) {
	for _, candidate := range candidates {
		// A cluster holds only one Composition of a name.
		taken := slices.ContainsFunc(s.Matches, func(o *load.Object) bool { return o.Name == candidate.Name })
		if !taken && (s.Name == "" || s.Name == candidate.Name) && hasLabels(candidate, s.Labels) {
			s.Matches = append(s.Matches, candidate)
		}
	}
}

func (s *Selection) readRevision(settings, definition function.Object) {
	policy, given := settings["compositionUpdatePolicy"]
	if !given {
		policy = definition["defaultCompositionUpdatePolicy"]
	}
	selector := function.Shallow(function.Get[function.Object](settings, "compositionRevisionSelector", "matchLabels"))
	delete(selector, "crossplane.io/composition-name")
	s.Manual = policy == "Manual"
	if s.Manual {
		s.OtherRevision = settings["compositionRevisionRef"] != nil
	} else {
		s.OtherRevision = len(s.Matches) > 0 && !hasLabels(s.Matches[0], selector)
	}
}

// An offer is the Compositions of a kind, by the copy of its XRD that they belong with: a repository
// of examples defines one kind many times over, for as many clusters.
type offer struct {
	// own belong with the nearest XRD, and peers with one that the XR could as well be meant for.
	own, peers []*load.Object
}

func (c *Cluster) offerFor(from, apiVersion string, s *Selection) offer {
	ofKind := slices.DeleteFunc(c.Alternatives(from, load.Composition), func(o *load.Object) bool {
		return groupKind(o.CompositeType()) != groupKind(apiVersion, s.Kind)
	})
	var peers []*load.Object
	if s.XRD != nil {
		peers = c.Peers(from, s.XRD)
	}
	var found offer
	for _, o := range ofKind {
		version, kind := o.CompositeType()
		switch other := c.xrd(o.File(), version, kind); {
		case other == s.XRD || other != nil && s.XRD != nil && other.File() == s.XRD.File():
			found.own = append(found.own, o)
		case slices.Contains(peers, other):
			found.peers = append(found.peers, o)
		}
	}
	if len(found.own) == 0 {
		return offer{own: ofKind}
	}
	return found
}

// nearest keeps the Compositions in the deepest of a file's folders that holds any.
func nearest(from string, compositions []*load.Object) []*load.Object {
	for dir := path.Dir(from); dir != "."; dir = path.Dir(dir) {
		within := slices.DeleteFunc(slices.Clone(compositions), func(o *load.Object) bool { return !source.Within(o.File(), dir) })
		if len(within) > 0 {
			return within
		}
	}
	return compositions
}

func isLegacy(object function.Object, xrd *load.Object) bool {
	if xrd != nil {
		return xrd.Definition.Scope == schemas.LegacyCluster
	}
	spec := function.Get[function.Object](object, "spec")
	return spec["compositionRef"] != nil || spec["compositionSelector"] != nil || spec["writeConnectionSecretToRef"] != nil
}

func hasLabels(o *load.Object, labels function.Object) bool {
	for key, value := range labels {
		if text, ok := value.(string); !ok || function.Get[any](o.Fields, "metadata", "labels", key) != text {
			return false
		}
	}
	return true
}
