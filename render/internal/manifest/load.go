package manifest

import (
	"bytes"
	"path"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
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
	x := &index{byRole: map[Role][]*Object{}, definers: map[[2]string][]*Object{}, external: newSchemaDirs(options.SchemaDirs)}
	env := &Environment{Name: model.DefaultEnvironment, index: x, own: map[*Object]bool{}}
	repository := &Repository{Environments: []*Environment{env}}
	for _, name := range tree.Files() {
		if !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) {
			continue
		}
		text, err := tree.Text(name)
		if err != nil || !bytes.Contains(text, []byte("apiVersion")) {
			continue
		}
		docs, faults := yamldoc.Parse(name, text, yamldoc.Kubernetes)
		for _, doc := range docs {
			if o := newObject(doc); o != nil {
				env.Objects, env.own[o] = append(env.Objects, o), true
				x.addDefiner(o)
			}
		}
		if len(faults) > 0 && bytes.Contains(text, []byte(".crossplane.io/")) {
			env.Facts = append(env.Facts, model.SyntaxError(faults[0].Location, faults[0].Message))
			repository.Files = append(repository.Files, name)
		}
	}
	env.assignRoles()
	for _, o := range env.Objects {
		x.byRole[o.Role] = append(x.byRole[o.Role], o)
		if o.IsCrossplane() {
			repository.Files = append(repository.Files, o.File())
		}
	}
	slices.Sort(repository.Files)
	repository.Files = slices.Compact(repository.Files)
	return repository
}
