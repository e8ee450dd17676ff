// Package terragrunt evaluates Terragrunt's units and stacks into the root modules that it would run.
// It runs no command, decrypts nothing and asks no cloud: what those would give is unknown.
package terragrunt

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

const (
	unitFile   = "terragrunt.hcl"
	stackFile  = "terragrunt.stack.hcl"
	valuesFile = "terragrunt.values.hcl"
)

// An Estate is the units of one tree. It is safe for concurrent use.
type Estate struct {
	loader   *config.Loader
	resolver *modules.Resolver
	*shared
}

// shared is what the views of one estate have in common.
type shared struct {
	// environment names the variables that get_env may see.
	environment []string
	index       func() *index
	units       func() []string
	expansions  source.Cache[*expansion]
	outlines    source.Cache[*Outline]
	inspected   source.Cache[*sharedRun]
}

// An index has every folder that may be a unit.
type index struct {
	units     map[string]*unit
	generated map[string]folder
	// unread are the folders of the parts of stacks that were not expanded.
	unread  []string
	sources []Source
}

// New returns the estate of a loader's tree.
func New(loader *config.Loader, resolver *modules.Resolver, environment []string) *Estate {
	e := &Estate{loader, resolver, &shared{environment: environment}}
	e.index, e.units = sync.OnceValue(e.scan), sync.OnceValue(e.findUnits)
	return e
}

// Through returns the estate reading through another view of its tree, such as one that records.
func (e *Estate) Through(view *source.Tree) *Estate {
	return &Estate{e.loader.Through(view), e.resolver, e.shared}
}

// Resolving returns the estate finding the sources of its units with another resolver.
func (e *Estate) Resolving(resolver *modules.Resolver) *Estate {
	return &Estate{e.loader, resolver, e.shared}
}

// Unexpanded reports whether a folder is a part of a stack that was not expanded, as one with a remote source may be.
func (e *Estate) Unexpanded(dir string) bool { return slices.Contains(e.index().unread, dir) }

func (e *Estate) scan() *index {
	all := &index{units: map[string]*unit{}, generated: map[string]folder{}}
	var stacks []*expansion
	// What a stack copies is a template, and what it has generated on disk is made again here.
	skipped := map[string]bool{}
	for _, name := range e.loader.Tree.Files() {
		if path.Base(name) != stackFile || e.isGenerated(name) {
			continue
		}
		x := e.expansion(name)
		stacks = append(stacks, x)
		for dir, original := range x.generated {
			skipped[dir] = true
			if original.foreign == nil && original.dir != path.Dir(name) {
				skipped[original.dir] = true
			}
		}
	}
	for _, name := range e.loader.Tree.Files() {
		isUnit := path.Base(name) == unitFile || path.Base(name) == unitFile+".json"
		if dir := path.Dir(name); isUnit && !skipped[dir] && !e.isGenerated(name) && !e.isScaffold(name) {
			all.units[dir] = &unit{dir: dir, at: startOf(name)}
		}
	}
	for _, x := range stacks {
		if skipped[path.Dir(x.file)] {
			continue
		}
		maps.Copy(all.generated, x.generated)
		all.sources = append(all.sources, x.sources...)
		for _, u := range x.units {
			all.units[u.dir] = u
			if u.unread {
				all.unread = append(all.unread, u.dir)
			}
		}
	}
	return all
}

// isGenerated reports whether a file is in the output of a stack that the tree has.
func (e *Estate) isGenerated(name string) bool {
	dir, _, found := strings.Cut("/"+name, "/"+stackDir+"/")
	return found && e.loader.Tree.Has(path.Join(".", dir, stackFile))
}

// isScaffold reports whether a file is a template for `terragrunt scaffold` or the like.
func (e *Estate) isScaffold(name string) bool {
	if e.loader.Tree.Has(path.Join(path.Dir(name), "boilerplate.yml")) {
		return true
	}
	_, problem := e.loader.Body(name)
	if problem == nil {
		return false
	}
	text, _ := e.loader.Tree.Text(name)
	return source.IsScaffold(name, text, problem.At.Start.Byte)
}

// Units lists, in order, the folders that Terragrunt runs. Those of a stack's units do not exist yet.
func (e *Estate) Units() []string {
	return e.units()
}

func (e *Estate) findUnits() []string {
	dirs := slices.Sorted(maps.Keys(e.index().units))
	parallel.Each(dirs, func(dir string) { e.Outline(dir) })
	// shares holds the folders whose file, if it has no module, only holds settings for others.
	included, shares := map[string]bool{}, map[string]bool{}
	for _, dir := range dirs {
		for _, name := range e.Outline(dir).Files {
			if path.Base(name) == unitFile && path.Dir(name) != dir {
				shares[path.Dir(name)] = true
			}
		}
		for _, name := range e.Outline(dir).included {
			included[name] = true
		}
		for above := dir; above != "."; {
			above = path.Dir(above)
			shares[above] = true
		}
	}
	return slices.DeleteFunc(dirs, func(dir string) bool {
		hasModule := e.Outline(dir).hasSource || len(e.loader.Module(dir).Files) > 0
		return e.index().units[dir].stack == "" && (included[path.Join(dir, unitFile)] || shares[dir] && !hasModule)
	})
}

// IsTemplate reports whether a stack copies a folder, or has generated it. Its files are checked in their units.
func (e *Estate) IsTemplate(dir string) bool {
	if e.index().units[dir] != nil {
		return false
	}
	return e.isGenerated(dir+"/") || e.loader.Tree.Has(path.Join(dir, unitFile)) && !e.isScaffold(path.Join(dir, unitFile))
}

// RemoteSources lists what must be downloaded for the units to be evaluated. Those of a stack's
// units are known only once the stack's own have been downloaded.
func (e *Estate) RemoteSources() []Source {
	sources := slices.Clone(e.index().sources)
	for _, dir := range e.Units() {
		if remote := e.Outline(dir).remote; remote.Address != "" {
			sources = append(sources, remote)
		}
	}
	slices.SortFunc(sources, func(a, b Source) int { return strings.Compare(a.Address+" "+a.Version, b.Address+" "+b.Version) })
	return slices.Compact(sources)
}
