package config

import (
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A Module is one folder's configuration. It is shared and must not be changed.
type Module struct {
	Loader *Loader
	Dir    string
	Files  []string
	// Problems are fatal: OpenTofu would not load the module.
	Problems []*Problem

	// Resources are keyed as references spell them: aws_vpc.main, data.aws_region.here.
	Resources Ordered[*Resource]
	Variables Ordered[*Variable]
	Locals    Ordered[*hclsyntax.Attribute]
	Outputs   Ordered[*Block]
	Calls     Ordered[*Block]
	// Providers are keyed by name or name.alias.
	Providers Ordered[*Block]

	Moved, Removed, Imports []*Block
	// Backend is a backend or cloud block.
	Backend, Encryption *Block

	references sync.Map
}

// Foreign reports whether the module is someone else's.
func (m *Module) Foreign() bool { return m.Loader.foreign }

// Ordered is a map that remembers the order of the source.
type Ordered[T any] struct {
	Names  []string
	byName map[string]T
}

// Get returns an entry, or the zero value.
func (o *Ordered[T]) Get(name string) T { return o.byName[name] }

func (o *Ordered[T]) set(name string, entry T) {
	if _, found := o.byName[name]; !found {
		o.Names = append(o.Names, name)
	}
	if o.byName == nil {
		o.byName = map[string]T{}
	}
	o.byName[name] = entry
}

// Module returns the module in a folder, which has no Files if there is none.
func (l *Loader) Module(dir string) *Module {
	return l.modules.Get(l.Tree, dir, func(tree *source.Tree) *Module {
		l := l.Through(tree)
		m := &Module{Loader: l, Dir: dir, Files: l.configFiles(dir)}
		var blocks merger
		for _, name := range inLoadOrder(m.Files) {
			f := l.file(name)
			if f.problem != nil {
				m.Problems = append(m.Problems, f.problem)
				continue
			}
			m.Problems = append(m.Problems, blocks.addFile(f.body, isOverride(name))...)
		}
		m.Locals = blocks.locals
		for _, block := range blocks.ordered {
			m.add(block)
		}
		return m
	})
}

// Preload parses a file ahead of its module, so that the files of one module can be parsed in parallel.
func (l *Loader) Preload(name string) { l.file(name) }

// configFiles leaves out the files that git ignores, unless it ignores the whole module.
func (l *Loader) configFiles(dir string) []string {
	entries, _ := l.Tree.ReadDir(dir)
	var all, listed []string
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); IsConfigFile(name) && !entry.IsDir() {
			all = append(all, name)
			if l.Tree.Has(name) {
				listed = append(listed, name)
			}
		}
	}
	if len(listed) > 0 {
		return listed
	}
	return all
}

func (m *Module) add(syntax *hclsyntax.Block) {
	block := newBlock(syntax)
	switch block.Type {
	case "resource", "data", "ephemeral":
		m.addResource(block)
	case "check":
		for _, nested := range block.Blocks {
			if nested.Type == "data" && len(nested.Labels) == 2 {
				m.addResource(nested)
			}
		}
	case "variable":
		m.Variables.set(block.Labels[0], newVariable(block))
	case "output":
		m.Outputs.set(block.Labels[0], block)
	case "module":
		m.Calls.set(block.Labels[0], block)
	case "provider":
		m.Providers.set(providerKey(syntax), block)
	case "moved":
		m.Moved = append(m.Moved, block)
	case "removed":
		m.Removed = append(m.Removed, block)
	case "import":
		m.Imports = append(m.Imports, block)
	case "terraform":
		m.addSettings(block)
	}
}

func (m *Module) addResource(block *Block) {
	resource := &Resource{Block: block, Mode: block.Type, ResourceType: block.Labels[0], Name: block.Labels[1]}
	m.Resources.set(resource.Address(), resource)
}

func (m *Module) addSettings(settings *Block) {
	for _, block := range settings.Blocks {
		switch block.Type {
		case "backend", "cloud":
			m.Backend = block
		case "encryption":
			m.Encryption = block
		}
	}
}

// A Resource is a resource, data or ephemeral block.
type Resource struct {
	*Block
	Mode, ResourceType, Name string
}

// Managed is the Mode of a resource block.
const Managed = "resource"

// Address is how a reference in the same module spells the resource.
func (r *Resource) Address() string {
	if r.Mode == Managed {
		return r.ResourceType + "." + r.Name
	}
	return fmt.Sprintf("%s.%s.%s", r.Mode, r.ResourceType, r.Name)
}

// UsesTofuFeatures reports whether the module has something that Terraform would not accept.
func (m *Module) UsesTofuFeatures() bool {
	isTofuFile := func(name string) bool {
		_, extension := splitName(name)
		return extension == ".tofu" || extension == ".tofu.json"
	}
	return m.Encryption != nil || slices.ContainsFunc(m.Files, isTofuFile) ||
		slices.ContainsFunc(m.Providers.Names, func(name string) bool { return m.Providers.Get(name).Expr("for_each") != nil }) ||
		slices.ContainsFunc(m.Resources.Names, func(name string) bool { return m.Resources.Get(name).Lifecycle("enabled") != nil })
}
