package load

import (
	"cmp"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A Repository holds a tree's Kubernetes objects.
type Repository struct {
	// Files are those that make up the Crossplane project, in order. With none there is no project.
	Files []string
	// Environments are in the order of their names.
	Environments []*Environment
}

// Manifests reads a tree's manifests. A problem is a fact or a gap of an environment.
func Manifests(tree *source.Tree, options engine.Options) *Repository {
	s := scanTree(tree)
	if !s.mentionsCrossplane && len(options.Manifests) == 0 {
		return &Repository{}
	}
	kustomizations := readKustomizations(tree)
	files := s.parse(kustomizations)
	piped := readStream(tree, options.Manifests, options.ManifestsDir)
	l := &loader{
		tree: tree, kustomizations: kustomizations, files: files, piped: piped, pipedDir: cmp.Or(options.ManifestsDir, "."),
		index: &index{
			byRole: map[Role][]*Object{}, definers: map[[2]string][]*Object{},
			crds:     newLazyDefinitions(func() []*definitionFile { return s.crds }),
			external: newLazyDefinitions(func() []*definitionFile { return indexDirs(options.SchemaDirs) }),
		},
	}
	l.ours = definedGroups(slices.Concat(slices.Collect(maps.Values(files)), piped))
	gaps := slices.Concat(s.gaps, chartGaps(tree, l.ours, piped))
	l.addDefault(l.buildOverlays(), gaps)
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
	piped        []*file
	pipedDir     string
	index        *index
	environments []*Environment
}

func definedGroups(files []*file) groups {
	ours := groups{}
	for _, f := range files {
		for _, o := range f.objects {
			switch {
			case o.Role == XRD && o.Definition != nil:
				ours[o.Definition.Group] = true
			case o.Role == Composition:
				group, _ := schemas.SplitAPIVersion(o.Text("spec", "compositeTypeRef", "apiVersion"))
				ours[group] = true
			}
		}
	}
	delete(ours, "")
	return ours
}

func (l *loader) addDefault(files []*file, gaps []model.Gap) {
	env := &Environment{Name: model.DefaultEnvironment, Gaps: gaps}
	assertions := assertionFiles(files)
	for _, f := range slices.Concat(files, l.piped) {
		expanded := f.template != nil && len(l.piped) > 0 && source.Within(f.name, l.pipedDir)
		if !assertions[f.name] && !expanded {
			env.Objects = append(env.Objects, f.objects...)
			env.addProblems(f, l.ours)
		}
	}
	l.environments = append(l.environments, env)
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
				o.Unknown = append(Placeholders(o.Fields), patchedByFlux(flux, o)...)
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
	r := &Repository{}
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
	return files
}
