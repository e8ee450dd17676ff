// Package modules finds a KCL program's files and the modules that it depends on: in the
// repository, and in the cache, which it also fills.
package modules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/code"
)

// The errors that have a remedy of their own.
var (
	ErrDependencies = errors.New("spec.dependencies is not valid TOML")
	ErrNotCached    = errors.New("has not been downloaded")
	ErrNoFolder     = errors.New("is not in the repository")
)

// Models is the name of the module that a project's build generates.
const Models = "models"

// A Source is what a step says of its program.
type Source struct {
	// Text is code, a path or an address. Folder is set in its place for a project's function.
	Text, Folder string
	Dependencies string
	// Settings are the paths of files like kcl.yaml.
	Settings []string
	// From is the Composition's file.
	From string
}

// A Program is what the runtime needs to run a source.
type Program struct {
	// Folder is on disk. Inline code has none, and no Files.
	Folder string
	// Files have the entries last. Those outside the repository have no Start.
	Files []code.File
	// Packages holds the folder on disk of each dependency.
	Packages map[string]string
	// Options are the values of option() that settings give.
	Options     map[string]string
	DisableNone bool
	// LacksModels says that it depends on a project's generated models, and that those are not there.
	LacksModels bool

	isEmbedded   bool
	root         place
	entries      []packageFile
	dependencies map[string]place
}

// NeededFiles returns the files of dependencies that the program can reach, and the folders that it
// imports, which end in a slash. A dependency that is needed whole is left out.
func (p *Program) NeededFiles() map[string][]string {
	return neededFiles(p.dependencies, p.root, p.entries)
}

// OwnTexts returns the code of its module, and of the modules beside it in the repository that it depends on.
func (p *Program) OwnTexts() []string {
	var texts []string
	for _, folder := range append(slices.Collect(maps.Values(p.dependencies)), p.root) {
		for _, name := range folder.tree.Under(folder.name) {
			if folder.tree == p.root.tree && path.Ext(name) == ".k" && !strings.HasSuffix(name, "_test.k") {
				// The runtime reports a file that it cannot read.
				text, _ := folder.tree.Text(name)
				texts = append(texts, string(text))
			}
		}
	}
	return texts
}

// A Resolver finds programs.
type Resolver struct {
	repository *source.Tree
	// get returns the folder in the cache of what is at an address.
	get func(address) (string, error)
}

// A place is a file or a folder, in the repository or in a download.
type place struct {
	tree *source.Tree
	name string
}

func (p place) join(name string) place { return place{p.tree, path.Join(p.name, name)} }

func (p place) exists() bool {
	_, err := p.tree.Stat(p.name)
	return err == nil
}

func (p place) isFolder() bool {
	if p.tree == nil {
		return false
	}
	info, err := p.tree.Stat(p.name)
	return err == nil && info.IsDir()
}

// onDisk also tells the tree that the runtime reads the place. A copy of an earlier revision lacks
// what is generated, which the working tree then stands in for.
func (p place) onDisk() string {
	resolved, err := p.tree.Resolve(p.name)
	if err != nil {
		resolved = p.name
	}
	p.tree.NoteRead(resolved)
	if _, err := os.Stat(p.tree.Abs(p.name)); err != nil {
		return p.tree.Installed.Abs(p.name)
	}
	return p.tree.Abs(p.name)
}

// above returns what has a name in the place's folder or in the nearest one above it.
func (p place) above(name string) (place, bool) {
	for ; p.tree != nil; p.name = path.Dir(p.name) {
		if found := p.join(name); found.exists() {
			return found, true
		}
		if p.name == path.Dir(p.name) {
			break
		}
	}
	return place{}, false
}

// A manifest is a kcl.mod.
type manifest struct {
	Package      struct{ Name, Version string }
	Dependencies map[string]any
	Profile      struct {
		Entries     []string
		Options     []string
		DisableNone bool `toml:"disable_none"`
	}
}

// readManifest returns an empty one for a folder that has none.
func readManifest(folder place) (manifest, error) {
	var m manifest
	file := folder.join("kcl.mod")
	if !file.exists() {
		return m, nil
	}
	text, err := file.tree.Text(file.name)
	if err == nil {
		err = toml.Unmarshal(text, &m)
	}
	if err != nil {
		return m, fmt.Errorf("%s cannot be read: %w", file.name, err)
	}
	return m, nil
}

// Resolve returns a step's program. It asks for every dependency, even after one has failed.
func (r *Resolver) Resolve(s Source) (*Program, error) {
	var inline manifest
	if err := toml.Unmarshal([]byte("[dependencies]\n"+s.Dependencies), &inline); err != nil {
		syntax, _ := errors.AsType[toml.ParseError](err)
		return nil, fmt.Errorf("%w: %s", ErrDependencies, syntax.Message)
	}
	program := &Program{Packages: map[string]string{}, Options: map[string]string{}, dependencies: map[string]place{}, isEmbedded: s.Folder != ""}
	near := place{r.repository, path.Dir(s.From)}
	queue := dependenciesOf(inline, near)
	entry, err := r.entry(s, near)
	if err == nil && entry.tree != nil {
		var declared []wanted
		declared, err = r.readModule(program, entry)
		queue = append(queue, declared...)
	} else {
		program.entries = []packageFile{{text: s.Text}}
	}
	err = cmp.Or(err, r.addPackages(program, queue))
	for _, name := range s.Settings {
		file, found := near.above(name)
		if !found {
			return nil, cmp.Or(err, fmt.Errorf("the settings file %s is not in the repository", name))
		}
		_, settingsErr := readSettings(program, file)
		err = cmp.Or(err, settingsErr)
	}
	return program, err
}

// entry returns the file or folder that a source names, or no place for code.
func (r *Resolver) entry(s Source, near place) (place, error) {
	if s.Folder != "" {
		return place{r.repository, s.Folder}, nil
	}
	if remote, isRemote := parseSource(s.Text); isRemote {
		return r.module(remote)
	}
	if !strings.HasPrefix(s.Text, ".") && !strings.HasPrefix(s.Text, "/") {
		return place{}, nil
	}
	// The path is one in the function's container. In the repository it is the same from the
	// Composition's folder, or from the nearest one above.
	name := strings.TrimSpace(s.Text)
	found, exists := near.above(name)
	if !exists {
		return place{}, fmt.Errorf("the source %s is not in the repository", name)
	}
	return found, nil
}

// module returns a download, or else the repository's own module of that name and version, from
// which it is likely to be published.
func (r *Resolver) module(a address) (place, error) {
	dir, err := r.get(a)
	if err != nil {
		if own, found := r.published(a); found {
			return own, nil
		}
		return place{}, err
	}
	tree, err := source.OpenListed(dir, nil)
	if err == nil && a.pkg != "" {
		tree, err = source.Open(dir)
	}
	if err != nil {
		return place{}, fmt.Errorf("the KCL module %s %w", a, ErrNotCached)
	}
	if named, found := findModule(tree, func(m manifest) bool { return samePackage(m.Package.Name, a.pkg) }); found {
		return named, nil
	}
	return place{tree, path.Clean("./" + a.subdir)}, nil
}

func (r *Resolver) published(a address) (place, bool) {
	if a.scheme != fromOCI || r.repository == nil {
		return place{}, false
	}
	return findModule(r.repository, func(m manifest) bool {
		return samePackage(m.Package.Name, path.Base(a.location)) && strings.TrimPrefix(m.Package.Version, "v") == strings.TrimPrefix(a.ref, "v")
	})
}

func findModule(tree *source.Tree, matches func(manifest) bool) (place, bool) {
	for _, name := range tree.Files() {
		if path.Base(name) != "kcl.mod" {
			continue
		}
		folder := place{tree, path.Dir(name)}
		if m, err := readManifest(folder); err == nil && matches(m) {
			return folder, true
		}
	}
	return place{}, false
}

func importName(name string) string { return strings.ReplaceAll(name, "-", "_") }

func samePackage(a, b string) bool { return importName(a) == importName(b) }

// wanted is a dependency with the folder of the module that declares it.
type wanted struct {
	dependency
	by place
}

func dependenciesOf(m manifest, folder place) []wanted {
	var all []wanted
	for _, name := range slices.Sorted(maps.Keys(m.Dependencies)) {
		all = append(all, wanted{parseDependency(name, m.Dependencies[name]), folder})
	}
	return all
}

// addPackages adds dependencies and theirs. Of two with one name, the one nearer to the program counts.
func (r *Resolver) addPackages(program *Program, queue []wanted) error {
	var first error
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		name := importName(queue[0].name)
		if seen[name] {
			continue
		}
		seen[name] = true
		folder, err := r.dependency(queue[0])
		if name == Models && errors.Is(err, ErrNoFolder) && program.isEmbedded {
			program.LacksModels = true
			continue
		}
		if err != nil {
			first = cmp.Or(first, err)
			continue
		}
		program.Packages[name] = folder.onDisk()
		program.dependencies[name] = folder
		m, err := readManifest(folder)
		first = cmp.Or(first, err)
		queue = append(queue, dependenciesOf(m, folder)...)
	}
	return first
}

func (r *Resolver) dependency(w wanted) (place, error) {
	if w.path == "" {
		if vendored := w.by.join("vendor/" + w.name + "_" + w.address.ref); vendored.isFolder() {
			return vendored, nil
		}
		return r.module(w.address)
	}
	if w.by.tree != nil && !filepath.IsAbs(w.path) {
		folder := w.by.join(w.path)
		for _, tree := range []*source.Tree{folder.tree, folder.tree.Installed} {
			if found := (place{tree, folder.name}); found.isFolder() {
				return found, nil
			}
		}
	}
	return place{}, fmt.Errorf("the folder %s of the dependency %s %w", w.path, w.name, ErrNoFolder)
}
