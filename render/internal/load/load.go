package load

import (
	"cmp"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render/internal/load/helm"
	"github.com/iac-advisor/iac-advisor/render/internal/load/xpkg"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A Repository holds a tree's Kubernetes objects.
type Repository struct {
	// Files are those that make up the Crossplane project, in order. With none there is no project.
	Files []string
	// Environments are in the order of their names.
	Environments []*Environment
	// Charts are those that the repository needs from chart repositories.
	Charts []helm.Remote
	// Packages are those that it names itself.
	Packages []xpkg.Reference
}

// Manifests reads a tree's manifests. A problem is a fact or a gap of an environment.
func Manifests(tree *source.Tree, options engine.Options) *Repository {
	s := scanTree(tree)
	if !s.mentionsCrossplane && len(options.Manifests) == 0 && !packsCrossplane(tree) {
		return &Repository{}
	}
	kustomizations := readKustomizations(tree)
	files := s.parse(kustomizations)
	piped := readStream(tree, options.Manifests, options.ManifestsDir)
	l := &loader{
		tree: tree, kustomizations: kustomizations, files: files, piped: piped, pipedDir: cmp.Or(options.ManifestsDir, "."),
		ours: groups{}, charted: map[string]bool{},
		index: &index{
			byRole: map[Role][]*Object{}, definers: map[[2]string][]*Object{}, chartPackages: s.chartPackages(),
			crds:     newLazyDefinitions(func() []*definitionFile { return s.crds }),
			packages: &packages{definitions: map[string][]packaged{}, contents: map[xpkg.Reference]*xpkg.Content{}},
			external: newLazyDefinitions(func() []*definitionFile { return indexDirs(options.SchemaDirs) }),
		},
	}
	l.addGroups(slices.Concat(slices.Collect(maps.Values(files)), piped))
	l.planInflations()
	l.planReleases(readCharts(tree))
	l.renderReleases()
	l.inflateConcerned()
	l.addDefault(l.buildOverlays(), s.gaps)
	l.addReleases()
	l.link()
	return l.repository()
}

// A loader puts the environments together.
type loader struct {
	tree           *source.Tree
	kustomizations map[string]*kustomization
	files          map[string]*file
	ours           groups
	// piped are the objects from standard input that no environment has taken yet.
	piped    []*file
	pipedDir string
	releases []*release
	remotes  []helm.Remote
	// charted are the folders of the charts that were rendered, and the manifests that they print.
	charted      map[string]bool
	index        *index
	environments []*Environment
}

func (l *loader) addGroups(files []*file) {
	for _, f := range files {
		for _, o := range f.objects {
			for _, group := range l.index.packages.groupsOf(o) {
				l.ours[group] = true
			}
			switch {
			case o.Role == XRD && o.Definition != nil:
				l.ours[o.Definition.Group] = true
			case o.Role == Composition:
				group, _ := schemas.SplitAPIVersion(o.Text("spec", "compositeTypeRef", "apiVersion"))
				l.ours[group] = true
			}
		}
	}
	delete(l.ours, "")
}

func (l *loader) addDefault(files []*file, gaps []model.Gap) {
	env := &Environment{Name: model.DefaultEnvironment, Gaps: gaps}
	assertions := assertionFiles(files)
	for _, f := range slices.Concat(files, l.piped) {
		expanded := f.template != nil && len(l.piped) > 0 && source.Within(f.name, l.pipedDir)
		if !assertions[f.name] && !expanded && !l.isChartInput(f) {
			env.addFile(f, l.ours)
		}
	}
	l.environments = append(l.environments, env)
}

func (e *Environment) addFile(f *file, ours groups) {
	e.Objects = append(e.Objects, f.objects...)
	e.addProblems(f, ours)
}

func (e *Environment) addProblems(f *file, ours groups) {
	facts, gaps := f.problems(ours)
	e.Facts = append(e.Facts, facts...)
	e.Gaps = append(e.Gaps, gaps...)
}

// link lets each environment see the others' objects.
func (l *loader) link() {
	slices.SortFunc(l.environments, func(a, b *Environment) int { return cmp.Compare(a.Name, b.Name) })
	users := map[string][]*Environment{}
	for _, env := range l.environments {
		env.index = l.index
		env.siblings = map[*Environment]bool{}
		env.categories = map[string]bool{}
		for name := range env.sources {
			users[name] = append(users[name], env)
		}
		for _, o := range env.Objects {
			o.environment = env
			env.categories[o.category()] = true
			l.index.addDefiner(o)
		}
		markSharedNames(env.Objects)
	}
	for _, env := range l.environments {
		for _, o := range env.Objects {
			l.index.addPackages(o)
		}
	}
	flux := fluxPatches(l.files)
	for _, env := range l.environments {
		for name := range env.sources {
			for _, user := range users[name] {
				env.siblings[user] = user != env
			}
		}
		for _, o := range env.Objects {
			env.resolveRole(o, l.ours)
			if o.IsCrossplane() {
				o.Unknown = slices.Concat(o.Unknown, Placeholders(o.Fields), patchedByFlux(flux, o))
			}
			l.index.byRole[o.Role] = append(l.index.byRole[o.Role], o)
		}
	}
}

func markSharedNames(objects []*Object) {
	first := map[string]*Object{}
	for _, o := range objects {
		if other := first[o.Name]; o.Role == XRD && other != nil {
			other.SharesName = true
			o.SharesName = true
		} else if o.Role == XRD {
			first[o.Name] = o
		}
	}
}

// repository leaves out the environments that hold nothing of Crossplane's.
func (l *loader) repository() *Repository {
	r := &Repository{Charts: l.remotes}
	for _, pkg := range l.index.packages.all {
		if pkg.isDirect && !slices.Contains(r.Packages, pkg.Reference) {
			r.Packages = append(r.Packages, pkg.Reference)
		}
	}
	for _, env := range l.environments {
		files := env.files()
		r.Files = append(r.Files, files...)
		if len(files) > 0 || len(env.Gaps) > 0 {
			r.Environments = append(r.Environments, env)
		}
	}
	slices.Sort(r.Files)
	if len(r.Files) == 0 {
		return &Repository{}
	}
	r.Files = slices.Compact(r.Files)
	return r
}

func (e *Environment) files() []string {
	var files []string
	for _, o := range e.Objects {
		if o.IsCrossplane() {
			files = append(files, o.File())
		}
	}
	for _, fact := range e.Facts {
		files = append(files, fact.Location.File)
	}
	for _, gap := range e.Gaps {
		// A file that could not be read may be anyone's.
		if gap.Code != model.GapUnreadableFile {
			files = append(files, gap.Location.File)
		}
	}
	if len(files) > 0 {
		files = append(files, e.buildFiles...)
	}
	for _, r := range e.releases {
		// An environment whose values turn every object off must stay, or nothing would count as deleted.
		if r.file.hasOurTemplates && !r.failed {
			files = append(append(files, r.chart.At.File), r.valuesFiles...)
		}
	}
	return files
}
