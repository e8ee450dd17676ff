package load

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A projectFormat is one tool's way to lay out a project.
type projectFormat struct {
	file string
	// schemas is the usual folder of the generated models, and generate the command that fills it.
	schemas, generate string
}

var projectFormats = []projectFormat{
	{"crossplane-project.yaml", "schemas", "crossplane project build"},
	{"upbound.yaml", ".up", "up project build"},
}

// EmbeddedFunctions returns the functions of the project that a file is in, by the names that
// Compositions call them by.
func EmbeddedFunctions(tree *source.Tree, file string) map[string]*function.Embedded {
	for dir := range source.Upwards(path.Dir(file)) {
		for _, format := range projectFormats {
			if spec := readProject(tree, path.Join(dir, format.file)); spec != nil {
				return format.functions(tree, dir, spec)
			}
		}
	}
	return nil
}

// Kinds are the definitions that a project's file sees. They are read only for a function whose models are absent.
type Kinds struct {
	// Environment may return nil.
	Environment func() *Environment
	From        string
}

// Groups lists the API groups of all XRDs and CRDs.
func (k Kinds) Groups() []string {
	if k.Environment() == nil {
		return nil
	}
	x := k.Environment().index
	groups := slices.Collect(maps.Keys(x.packages.definitions))
	groups = slices.AppendSeq(groups, maps.Keys(x.crds.byGroup()))
	groups = slices.AppendSeq(groups, maps.Keys(x.external.byGroup()))
	for key := range x.definers {
		groups = append(groups, key[0])
	}
	return slices.Compact(slices.Sorted(slices.Values(groups)))
}

// Type returns nil for a kind with no definition.
func (k Kinds) Type(apiVersion, kind string) *schemas.Type {
	if k.Environment() == nil {
		return nil
	}
	return k.Environment().Type(k.From, apiVersion, kind)
}

// EmbeddedFolders returns the folders of the project's functions that an object calls, if it is a Composition.
func EmbeddedFolders(tree *source.Tree, o *Object) []string {
	if o.Role != Composition {
		return nil
	}
	functions := EmbeddedFunctions(tree, o.File())
	var folders []string
	for _, step := range function.Objects(o.Fields, "spec", "pipeline") {
		if called := functions[function.Text(step, "functionRef", "name")]; called != nil {
			folders = append(folders, called.Folder)
		}
	}
	return folders
}

// readProject returns the spec of a project's file, or nil.
func readProject(tree *source.Tree, name string) function.Object {
	text, err := tree.Text(name)
	if err != nil {
		return nil
	}
	doc, fault := yamldoc.ParseOne(name, text, yamldoc.Kubernetes)
	if fault != nil {
		return nil
	}
	project, _ := doc.Value.(function.Object)
	if project["kind"] != "Project" {
		return nil
	}
	return function.Get[function.Object](project, "spec")
}

func (f projectFormat) functions(tree *source.Tree, dir string, spec function.Object) map[string]*function.Embedded {
	folder := path.Join(dir, cmp.Or(function.Text(spec, "paths", "functions"), "functions"))
	models := path.Join(dir, cmp.Or(function.Text(spec, "paths", "schemas"), f.schemas), "python")
	repository := function.Text(spec, "repository")
	if host, rest, _ := strings.Cut(repository, "/"); strings.ContainsAny(host, ".:") || host == "localhost" {
		repository = rest
	}
	functions := map[string]*function.Embedded{}
	entries, _ := tree.ReadDir(folder)
	for _, entry := range entries {
		if entry.IsDir() {
			own := path.Join(folder, entry.Name())
			functions[dnsLabel(repository+"_"+entry.Name())] = &function.Embedded{Base: baseFunction(tree, own), Folder: own, Models: models, Generate: f.generate}
		}
	}
	return functions
}

// dnsLabel returns the name that Crossplane gives to the package in a repository.
func dnsLabel(repository string) string {
	return strings.Trim(strings.Map(func(c rune) rune {
		switch {
		case c >= 'a' && c <= 'z', c >= '0' && c <= '9':
			return c
		case strings.ContainsRune("./:-", c):
			return '-'
		}
		return -1
	}, repository[:min(len(repository), 63)]), "-")
}

// baseFunction tells a function's language by its files, as the tools that build it do.
func baseFunction(tree *source.Tree, folder string) string {
	has := func(name string) bool {
		_, err := tree.Stat(path.Join(folder, name))
		return err == nil
	}
	isTemplate := func(name string) bool { return path.Ext(name) == ".gotmpl" || path.Ext(name) == ".tmpl" }
	switch {
	case has("kcl.mod"):
		return "function-kcl"
	case has("main.py"), has("function/fn.py"):
		return "function-python"
	case !has("go.mod") && slices.ContainsFunc(tree.Under(folder), isTemplate):
		return "function-go-templating"
	}
	return ""
}
