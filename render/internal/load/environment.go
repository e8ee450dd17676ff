package load

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// An Environment is what one Kustomize overlay builds and the charts with values files of its name
// render, or else all the rest. It is safe for concurrent use.
type Environment struct {
	Name string
	// Objects are the environment's own, in the order of their files. Foreign ones are among them.
	Objects []*Object
	// Facts are the syntax errors.
	Facts []*model.Fact
	Gaps  []model.Gap

	index *index
	// kustomization is an overlay's own file, and buildFiles all the kustomizations and patches of it.
	kustomization string
	buildFiles    []string
	// sources are the files that an overlay takes its objects from.
	sources map[string]bool
	// siblings are the overlays that deploy some of the same files in another way.
	siblings   map[*Environment]bool
	categories map[string]bool
	// releases are those of the Helm charts that it takes objects from.
	releases []*release
}

// An index holds the objects of all environments.
type index struct {
	byRole map[Role][]*Object
	// definers are the XRDs and CRDs by the group and kind that they define, claims included.
	definers map[[2]string][]*Object
	// crds are the repository's files of CRDs, and external those of Options.SchemaDirs.
	crds, external *lazyDefinitions
	packages       *packages
	chartPackages  ChartPackages
}

func (x *index) addDefiner(o *Object) {
	if o.Definition == nil {
		return
	}
	for _, kind := range []string{o.Definition.Kind, o.Definition.ClaimKind} {
		if key := [2]string{o.Definition.Group, kind}; kind != "" {
			x.definers[key] = append(x.definers[key], o)
		}
	}
}

// Scope widens the paths that a user asked about. To ask about any file that an overlay or a chart
// is built from is to ask about what it builds, wherever that is written.
func (e *Environment) Scope(paths []string) []string {
	asked := func(file string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return source.Within(file, path) })
	}
	overlaps := func(input string) bool {
		return asked(input) || slices.ContainsFunc(paths, func(path string) bool { return source.Within(path, input) })
	}
	wholeOverlay := slices.ContainsFunc(e.buildFiles, asked)
	scope := slices.Clone(paths)
	for _, r := range e.releases {
		if wholeOverlay && r.kustomization != nil || slices.ContainsFunc(r.inputs(), overlaps) {
			scope = append(scope, r.inputs()...)
		}
	}
	if !wholeOverlay {
		return scope
	}
	return slices.Concat(scope, e.buildFiles, slices.Sorted(maps.Keys(e.sources)))
}

// ValuesFiles returns those that the environment's charts are rendered with.
func (e *Environment) ValuesFiles() []string {
	var files []string
	for _, r := range e.releases {
		files = append(files, r.valuesFiles...)
	}
	return files
}

// hides reports whether an object belongs to another deployment of what the environment has itself, or to a chart's test.
func (e *Environment) hides(o *Object) bool {
	if o.release == nil || o.environment == e {
		return e.siblings[o.environment] && e.categories[o.category()]
	}
	return o.release.sample || slices.ContainsFunc(e.releases, func(r *release) bool { return r.chart == o.release.chart && !r.failed })
}

// Visible returns the objects with some roles that a file may refer to, from anywhere in the
// repository: an overlay's own first, then the nearest. Of those with the same kind, namespace
// and name, it returns only the first. An overlay that has objects of some category does not see those
// of another overlay of the same base.
func (e *Environment) Visible(from string, roles ...Role) []*Object {
	return e.visible(from, roles, func(_, _ *Object) bool { return true })
}

// Alternatives is Visible, but keeps the objects of one name that a file could as well be meant for.
func (e *Environment) Alternatives(from string, roles ...Role) []*Object {
	return e.visible(from, roles, func(first, other *Object) bool { return e.outranks(from, first, other) })
}

// outranks reports whether a file is surely meant for an object, and not for a farther one.
func (e *Environment) outranks(from string, nearer, other *Object) bool {
	return other.File() == nearer.File() || e.deploys(nearer) ||
		distanceBetween(from, other.File()).shared < distanceBetween(from, nearer.File()).shared
}

func (e *Environment) visible(from string, roles []Role, hides func(first, other *Object) bool) []*Object {
	var objects []*Object
	for _, role := range roles {
		objects = append(objects, e.index.byRole[role]...)
	}
	objects = slices.DeleteFunc(objects, e.hides)
	slices.SortStableFunc(objects, e.nearerTo(from))
	first := map[string]*Object{}
	return slices.DeleteFunc(objects, func(o *Object) bool {
		key := o.Group() + " " + o.Address()
		if first[key] == nil {
			first[key] = o
			return false
		}
		return hides(first[key], o)
	})
}

// Definer returns the XRD or CRD in the repository, or else in its packages, that defines a kind for a
// file, or nil. Among several, one that has the version comes first, then an XRD, then the nearest.
func (e *Environment) Definer(from, apiVersion, kind string) *Object {
	group, version := schemas.SplitAPIVersion(apiVersion)
	definers := e.index.definers[[2]string{group, kind}]
	if !slices.ContainsFunc(definers, func(o *Object) bool { return o.Role == XRD }) {
		definers = slices.DeleteFunc(slices.Concat(definers, e.index.crds.definers(group, kind)), func(o *Object) bool {
			return isFixtureOfOthers(o.File(), from)
		})
	}
	if len(definers) == 0 && len(e.index.external.definers(group, kind)) == 0 {
		return e.packagedDefiner(from, group, kind)
	}
	if len(definers) == 0 {
		return nil
	}
	nearer := e.nearerTo(from)
	return slices.MinFunc(definers, func(a, b *Object) int {
		return cmp.Or(
			trueFirst(a.Definition.Type(version, kind) != nil, b.Definition.Type(version, kind) != nil),
			trueFirst(a.Role == XRD, b.Role == XRD),
			nearer(a, b),
		)
	})
}

// isFixtureOfOthers reports whether a file is in a testdata folder that another is not in. A test's
// CRD is often a cut-down one.
func isFixtureOfOthers(file, other string) bool {
	above, _, found := strings.Cut("/"+file, "/testdata/")
	return found && !strings.HasPrefix("/"+other, above+"/testdata/")
}

// Type returns a kind as a file sees it: from the repository, from Options.SchemaDirs, from a
// package, or built in. It is nil if none of them has the kind in that version.
func (e *Environment) Type(from, apiVersion, kind string) *schemas.Type {
	group, version := schemas.SplitAPIVersion(apiVersion)
	if definer := e.Definer(from, apiVersion, kind); definer != nil {
		if t := definer.Definition.Type(version, kind); t != nil {
			return t
		}
	}
	for _, definer := range e.index.external.definers(group, kind) {
		if t := definer.Definition.Type(version, kind); t != nil {
			return t
		}
	}
	return schemas.Builtin(apiVersion, kind)
}

// ExternalDefiner returns a definition of a kind, in any version, from outside the repository, or nil.
func (e *Environment) ExternalDefiner(apiVersion, kind string) *Object {
	group, _ := schemas.SplitAPIVersion(apiVersion)
	if definers := e.index.external.definers(group, kind); len(definers) > 0 {
		return definers[0]
	}
	return nil
}

// Respelt returns a kind of the same group that differs from one only in case and has a schema, or "".
func (e *Environment) Respelt(from, apiVersion, kind string) string {
	group, _ := schemas.SplitAPIVersion(apiVersion)
	kinds := schemas.BuiltinKinds(apiVersion)
	for key := range e.index.definers {
		kinds = append(kinds, key[1])
	}
	for _, file := range slices.Concat(e.index.crds.byGroup()[group], e.index.external.byGroup()[group]) {
		kinds = slices.AppendSeq(kinds, maps.Keys(file.kinds))
	}
	slices.Sort(kinds)
	for _, other := range kinds {
		if strings.EqualFold(other, kind) && e.Type(from, apiVersion, other) != nil {
			return other
		}
	}
	return ""
}

func (e *Environment) isManaged(o *Object) bool {
	if t := e.Type(o.File(), o.APIVersion, o.Kind); t != nil {
		return t.Definition != nil && !t.Definition.Composite && (t.Definition.Managed || schemas.LooksManaged(o.Fields))
	}
	return schemas.LooksManaged(o.Fields)
}

// Peers returns the other XRDs of a kind that are no farther from a file than its Definer, so that
// the file could as well be meant for one of them.
func (e *Environment) Peers(from string, definer *Object) []*Object {
	peers := slices.Clone(e.index.definers[[2]string{definer.Definition.Group, definer.Definition.Kind}])
	return slices.DeleteFunc(peers, func(o *Object) bool { return o.Role != XRD || e.outranks(from, definer, o) })
}

// StandsApart reports whether a file has a Composition for a kind in some version nearer than the
// kind's Definer. If that lacks the version, the two are separate examples that share a name.
func (e *Environment) StandsApart(from, apiVersion, kind string, definer *Object) bool {
	toDefiner := distanceBetween(from, definer.File())
	return slices.ContainsFunc(e.index.byRole[Composition], func(o *Object) bool {
		return o.Text("spec", "compositeTypeRef", "apiVersion") == apiVersion && o.Text("spec", "compositeTypeRef", "kind") == kind &&
			distanceBetween(from, o.File()).shared > toDefiner.shared
	})
}
