package manifest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A Repository holds a tree's Kubernetes objects.
type Repository struct {
	// Files are those that make up the Crossplane project, in order. With none there is no project.
	Files []string
	// Environments are in the order of their names.
	Environments []*Environment
}

// Load reads a tree's manifests. Trouble is a fact or a gap of an environment.
func Load(tree *source.Tree, options engine.Options) *Repository {
	s := scanTree(tree)
	if !s.mentionsCrossplane && len(options.Manifests) == 0 {
		return &Repository{}
	}
	kustomizations := readKustomizations(tree)
	files := s.parse(kustomizations)
	piped := readStream(tree, options.Manifests, options.ManifestsDir)
	l := &loader{
		tree: tree, kustomizations: kustomizations, files: files,
		index: &index{
			byRole: map[Role][]*Object{}, definers: map[[2]string][]*Object{},
			shelved:  newShelf(func() []*shelvedFile { return s.shelved }),
			external: newShelf(func() []*shelvedFile { return shelveDirs(options.SchemaDirs) }),
		},
	}
	l.ours = definedGroups(slices.Concat(slices.Collect(maps.Values(files)), piped))
	gaps := slices.Concat(s.gaps, chartGaps(tree, l.ours, piped))
	l.piped, l.pipedDir = piped, cmp.Or(options.ManifestsDir, ".")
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
				group, _ := o.compositeKind()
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
			env.addTrouble(f, l.ours)
		}
	}
	l.environments = append(l.environments, env)
}

func (e *Environment) addTrouble(f *file, ours groups) {
	facts, gaps := f.trouble(ours)
	e.Facts, e.Gaps = append(e.Facts, facts...), append(e.Gaps, gaps...)
}

// link lets each environment see the others' objects.
func (l *loader) link() {
	slices.SortFunc(l.environments, func(a, b *Environment) int { return cmp.Compare(a.Name, b.Name) })
	users := map[string][]*Environment{}
	for _, env := range l.environments {
		env.index, env.rivals, env.sorts = l.index, map[*Environment]bool{}, map[string]bool{}
		for name := range env.sources {
			users[name] = append(users[name], env)
		}
		for _, o := range env.Objects {
			o.environment, env.sorts[o.sort()] = env, true
			l.index.addDefiner(o)
		}
		markTwins(env.Objects)
	}
	flux := fluxPatches(l.files)
	for _, env := range l.environments {
		for name := range env.sources {
			for _, user := range users[name] {
				env.rivals[user] = user != env
			}
		}
		for _, o := range env.Objects {
			if env.settleRole(o, l.ours); o.IsCrossplane() {
				o.Unknown = append(Placeholders(o.Fields), patchedByFlux(flux, o)...)
			}
			l.index.byRole[o.Role] = append(l.index.byRole[o.Role], o)
		}
	}
}

func markTwins(objects []*Object) {
	first := map[string]*Object{}
	for _, o := range objects {
		if twin := first[o.Name]; o.Role == XRD && twin != nil {
			twin.HasTwin, o.HasTwin = true, true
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
		if r.Files = append(r.Files, files...); len(files) > 0 || len(env.Gaps) > 0 {
			r.Environments = append(r.Environments, env)
		}
	}
	slices.Sort(r.Files)
	if r.Files = slices.Compact(r.Files); len(r.Files) == 0 {
		return &Repository{}
	}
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
		files = append(files, e.recipe...)
	}
	return files
}
