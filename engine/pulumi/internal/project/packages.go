package project

import (
	"cmp"
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A Package is what a project file says of a provider or a component package.
type Package struct {
	// Source is a name, a URL or a path, and Version may be a commit.
	Source, Version string
	// Dir is the folder of a package in the repository, from the tree's root.
	Dir string
	// Parameterized says that a plugin makes the package's types from arguments, such as a Terraform provider's name.
	Parameterized bool
}

// Package reads a package's entry under packages, or else under plugins.providers.
func (p *Project) Package(name string) Package {
	entry := model.Path{"packages", name}
	source, version, _ := strings.Cut(cmp.Or(p.text(entry...), p.text(entry.Child("source")...)), "@")
	parameters, _ := entry.Child("parameters").In(p.Doc.Value)
	found := Package{Source: source, Version: cmp.Or(version, p.text(entry.Child("version")...)), Parameterized: parameters != nil}
	if strings.HasPrefix(source, ".") {
		found.Dir = path.Join(p.Dir, source)
	}
	providers, _ := model.Path{"plugins", "providers"}.In(p.Doc.Value)
	list, _ := providers.([]any)
	for i := range list {
		if field := func(key string) string { return p.text("plugins", "providers", i, key) }; field("name") == name && source == "" {
			found.Source, found.Version, found.Dir = field("path"), field("version"), path.Join(p.Dir, field("path"))
		}
	}
	return p.withDeclaration(name, found)
}

// withDeclaration adds what `pulumi install` has written down for a YAML program.
func (p *Project) withDeclaration(name string, found Package) Package {
	for _, file := range p.Tree.Under(path.Join(p.Dir, "sdks", name)) {
		if p.Runtime != "yaml" || path.Ext(file) != ".yaml" {
			continue
		}
		if doc, err := ReadDoc(p.Tree, file); err == nil {
			declaration := &Project{Doc: doc}
			found.Version = cmp.Or(found.Version, declaration.text("version"))
			found.Parameterized = found.Parameterized || doc.Sub("parameterization") != nil
		}
	}
	return found
}

// IsGit reports whether the package is fetched from a git repository.
func (p Package) IsGit() bool {
	host, _, hasPath := strings.Cut(strings.TrimPrefix(p.Source, "https://"), "/")
	return p.Dir == "" && hasPath && strings.ContainsAny(host, ".:")
}

// HasPackages reports whether the project has packages whose SDKs `pulumi install` generates.
func (p *Project) HasPackages() bool { return p.Doc.Sub("packages") != nil }

// LoadPlugin reads the component package in a folder. Its errors are those of Load.
func LoadPlugin(tree *source.Tree, dir, name string) (*Project, error) {
	doc, err := ReadDoc(tree, path.Join(dir, "PulumiPlugin.yaml"))
	if err != nil {
		return nil, err
	}
	p := &Project{Tree: tree, Dir: dir, Main: dir, Doc: doc, Name: name, Plugin: true}
	p.Runtime = cmp.Or(p.text("runtime"), p.text("runtime", "name"))
	return p, nil
}
