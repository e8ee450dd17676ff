package load

import (
	"cmp"
	"slices"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/memo"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/load/xpkg"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A Package is one that the repository declares, or that such a package depends on.
type Package struct {
	xpkg.Reference
	// Content is nil if the package was not fetched.
	Content *xpkg.Content
	// At is the declaration in the repository that brings it. Findings in the package point there.
	At model.Location

	declarer *Object
	// isDirect is false for a dependency of a package.
	isDirect bool
}

// A packaged is one object in a package, which is parsed when it is first asked for.
type packaged struct {
	xpkg.Entry
	pkg    *Package
	object func() *Object
}

type packageFile struct {
	content *xpkg.Content
	name    string
}

// packages indexes what the declared packages hold.
type packages struct {
	all []*Package
	// definitions are the CRDs and XRDs by their group.
	definitions map[string][]packaged
	contents    map[xpkg.Reference]*xpkg.Content
	parsed      memo.Map[packageFile, *Object]
}

// Packages returns all that the repository declares, in any environment, with their dependencies at any depth.
func (e *Environment) Packages() []*Package { return e.index.packages.all }

// declaredBy returns the packages that an object names, followed by their dependencies.
func (p *packages) declaredBy(o *Object) []*Package {
	var found []*Package
	add := func(reference xpkg.Reference, at model.Location) {
		if _, asked := p.contents[reference]; !asked {
			p.contents[reference] = reference.Cached()
		}
		if !slices.ContainsFunc(found, func(other *Package) bool { return other.Reference == reference }) && len(found) < xpkg.MaxPackages {
			found = append(found, &Package{Reference: reference, Content: p.contents[reference], At: at, declarer: o})
		}
	}
	for _, declaration := range xpkg.Declared(o.Fields) {
		if !holdsPlaceholder(declaration.Repository) && !holdsPlaceholder(declaration.Version) {
			add(declaration.Reference, o.Locate(declaration.Path))
		}
	}
	for _, pkg := range found {
		pkg.isDirect = true
	}
	for i := 0; i < len(found); i++ {
		for _, dependency := range cmp.Or(found[i].Content, &xpkg.Content{}).DependsOn {
			add(dependency, found[i].At)
		}
	}
	return found
}

// groupsOf returns the groups of the XRDs that an object's packages bring.
func (p *packages) groupsOf(o *Object) []string {
	var groups []string
	for _, pkg := range p.declaredBy(o) {
		for _, entry := range cmp.Or(pkg.Content, &xpkg.Content{}).Entries {
			if entry.Kind == "CompositeResourceDefinition" {
				groups = append(groups, entry.Group)
			}
		}
	}
	return groups
}

// addPackages indexes the packages that an object declares. What the repository defines itself, such as the
// next release of one of those packages, is not taken from them.
func (x *index) addPackages(declarer *Object) {
	p := x.packages
	for _, pkg := range p.declaredBy(declarer) {
		p.all = append(p.all, pkg)
		for _, entry := range cmp.Or(pkg.Content, &xpkg.Content{}).Entries {
			object := sync.OnceValue(func() *Object { return p.object(pkg, entry) })
			switch {
			case slices.ContainsFunc(entry.Kinds, func(kind string) bool { return len(x.definers[[2]string{entry.Group, kind}]) > 0 }):
			case entry.Kind != "Composition":
				p.definitions[entry.Group] = append(p.definitions[entry.Group], packaged{entry, pkg, object})
			case object() != nil:
				x.byRole[Composition] = append(x.byRole[Composition], object())
			}
		}
	}
}

// object returns nil for an entry that cannot be read. Several declarations of one package share the parsing.
func (p *packages) object(pkg *Package, entry xpkg.Entry) *Object {
	shared := p.parsed.Get(packageFile{pkg.Content, entry.File}, func() *Object {
		text, _ := pkg.Content.Read(entry)
		docs, _ := yamldoc.Parse(entry.File, text, yamldoc.Helm)
		if len(docs) == 0 {
			return nil
		}
		if entry.Kind != "Composition" {
			withoutDescriptions(docs[0].Value)
		}
		return newObject(yamldoc.Unplaced(entry.File, docs[0].Value))
	})
	if shared == nil {
		return nil
	}
	o := *shared
	o.Doc = o.Moved(pkg.At.File, func(model.Location) model.Location { return pkg.At })
	o.Package = pkg
	return &o
}

// provider returns the package that gives a file the kinds of a group, or nil. Of several, the environment's own
// comes first, then the nearest, and then one that is installed. One that was not fetched can win, and has nothing.
func (e *Environment) provider(from string, candidates []packaged) *Package {
	if len(candidates) == 0 {
		return nil
	}
	rivals := slices.DeleteFunc(slices.Clone(e.index.packages.all), func(pkg *Package) bool {
		return !slices.ContainsFunc(candidates, func(c packaged) bool { return c.pkg.Name() == pkg.Name() })
	})
	return slices.MinFunc(rivals, func(a, b *Package) int {
		return cmp.Or(
			trueFirst(e.installs(a), e.installs(b)),
			cmp.Compare(distanceBetween(from, b.At.File).shared, distanceBetween(from, a.At.File).shared),
			trueFirst(!a.declarer.IsSample(), !b.declarer.IsSample()),
			trueFirst(a.Installed, b.Installed),
			trueFirst(a.declarer.environment == e, b.declarer.environment == e),
			trueFirst(a.Content != nil, b.Content != nil),
		)
	})
}

func (e *Environment) installs(pkg *Package) bool {
	return pkg.Installed && pkg.declarer.environment == e && e.Name != model.DefaultEnvironment
}

// definitionsOf returns the packages' definitions of a kind.
func (p *packages) definitionsOf(group, kind string) []packaged {
	var found []packaged
	for _, definition := range p.definitions[group] {
		if slices.Contains(definition.Kinds, kind) {
			found = append(found, definition)
		}
	}
	return found
}

func (e *Environment) packagedDefiner(from, group, kind string) *Object {
	candidates := e.index.packages.definitionsOf(group, kind)
	chosen := e.provider(from, candidates)
	for _, candidate := range candidates {
		if candidate.pkg == chosen && candidate.object() != nil && candidate.object().Definition != nil {
			return candidate.object()
		}
	}
	return nil
}

// ProvidedKinds returns all the kinds of a group, if a provider that was fetched has that group.
func (e *Environment) ProvidedKinds(from, apiVersion string) []string {
	group, _ := schemas.SplitAPIVersion(apiVersion)
	candidates := e.index.packages.definitions[group]
	chosen := e.provider(from, candidates)
	var kinds []string
	for _, candidate := range candidates {
		if candidate.pkg.Name() != chosen.Name() {
			// Which of several packages has a kind is not known while one may be missing.
			return nil
		}
		if candidate.pkg == chosen && chosen.Content.Kind == "Provider" {
			kinds = append(kinds, candidate.Kinds...)
		}
	}
	return kinds
}
