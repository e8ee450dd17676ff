package config

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/memo"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A Module is one folder's configuration. It is shared and must not be changed.
type Module struct {
	Loader *Loader
	Dir    string
	Files  []string
	// Ignored are the folder's other configuration files, which were left out, as those that git ignores are.
	Ignored []string
	// Problems are fatal: OpenTofu would not load the module.
	Problems []*Problem

	// Blocks are all top-level blocks, of unknown types too, with overrides applied to those that have names.
	Blocks []*Block
	// Stray are arguments outside any block.
	Stray []*hclsyntax.Attribute

	// Resources are keyed as references spell them: aws_vpc.main, data.aws_region.here.
	Resources Ordered[*Resource]
	Variables Ordered[*Variable]
	Locals    Ordered[*hclsyntax.Attribute]
	Outputs   Ordered[*Block]
	Calls     Ordered[*Block]
	// Providers are keyed by name or name.alias.
	Providers Ordered[*Block]
	Checks    Ordered[*Block]
	// Actions are keyed as references spell them: action.aws_lambda_invoke.notify.
	Actions Ordered[*Block]

	// RequiredProviders are keyed by local name.
	RequiredProviders map[string]RequiredProvider
	// RequiredVersions are the constraints in required_version, all of which hold.
	RequiredVersions []string

	Moved, Removed, Imports []*Block
	// Backend is a backend or cloud block.
	Backend, Encryption *Block

	derived                         memo.Map[any, any]
	tofuFeatures, terraformFeatures flag
}

// Derived returns something that depends on the module alone, which is computed once for each key.
func Derived[T any](m *Module, key any, compute func() T) T {
	return m.derived.Get(key, func() any { return compute() }).(T)
}

// Foreign reports whether the module is someone else's.
func (m *Module) Foreign() bool { return m.Loader.foreign }

// ConfiguresProviders is false for a module whose provider blocks only stand in for its caller's,
// as they did before configuration_aliases.
func (m *Module) ConfiguresProviders() bool {
	if !slices.ContainsFunc(m.Providers.Names, m.hasOnlyAlias) {
		return len(m.Providers.Names) > 0
	}
	return slices.ContainsFunc(m.Providers.Names, func(name string) bool {
		block := m.Providers.Get(name)
		return len(block.Attributes)+len(block.Blocks) > 0 && !m.hasOnlyAlias(name)
	})
}

func (m *Module) hasOnlyAlias(provider string) bool {
	block := m.Providers.Get(provider)
	return block.Expr("alias") != nil && len(block.Attributes)+len(block.Blocks) == 1
}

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
		m := &Module{Loader: l, Dir: dir}
		m.Files, m.Ignored = l.configFiles(dir)
		var parts []File
		for _, name := range inLoadOrder(m.Files) {
			parts = append(parts, File{l, name})
		}
		m.load(parts)
		if m.IsShallow() && m.needsDepth() {
			return l.deepLoader().Module(dir)
		}
		return m
	})
}

func (m *Module) load(parts []File) {
	var blocks merger
	for _, part := range parts {
		f := part.Loader.file(part.Name)
		if f.problem != nil {
			m.Problems = append(m.Problems, f.problem)
			continue
		}
		m.Problems = append(m.Problems, blocks.addFile(f, isOverride(part.Name))...)
		m.Stray = append(m.Stray, InOrder(f.body.Attributes)...)
	}
	m.Locals = blocks.locals
	for _, block := range blocks.ordered {
		m.add(block)
	}
	m.addRequiredVersions()
}

// Preload parses a file ahead of its module, so that the files of one module can be parsed in parallel.
func (l *Loader) Preload(name string) { l.file(name) }

// configFiles leaves out the files that git ignores, unless it ignores the whole module.
func (l *Loader) configFiles(dir string) (listed, ignored []string) {
	entries, err := l.Tree.ReadDir(dir)
	if errors.Is(err, fs.ErrPermission) {
		return slices.DeleteFunc(slices.Clone(l.Tree.Under(dir)), func(name string) bool { return path.Dir(name) != dir || !IsConfigFile(name) }), nil
	}
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case !IsConfigFile(name) || entry.IsDir() || l.pulumi && IsTofuFile(name):
		case l.Tree.Has(name):
			listed = append(listed, name)
		default:
			ignored = append(ignored, name)
		}
	}
	if len(listed) == 0 {
		return ignored, nil
	}
	return listed, ignored
}

func (m *Module) add(block *Block) {
	if m.Loader.pulumi {
		// The result of a call block is unknown, whatever it holds.
		if block.Type == "call" {
			return
		}
		block = newPulumiBlock(block.syntax)
	}
	m.Blocks = append(m.Blocks, block)
	switch block.Type {
	case "resource", "data", "ephemeral":
		m.addResource(block, nil)
	case "action":
		m.Actions.set("action."+strings.Join(block.Labels, "."), block)
	case "check":
		m.Checks.set(block.Labels[0], block)
		for _, nested := range block.Blocks {
			if nested.Type == "data" && len(nested.Labels) == 2 {
				m.addResource(nested, block)
			}
		}
	case "variable":
		m.Variables.set(block.Labels[0], newVariable(block))
	case "output":
		m.Outputs.set(block.Labels[0], block)
	case "module":
		m.Calls.set(block.Labels[0], block)
	case "provider":
		m.Providers.set(providerKey(block.syntax), block)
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

func (m *Module) addResource(block, check *Block) {
	resource := &Resource{Block: block, Mode: block.Type, ResourceType: block.Labels[0], Name: block.Labels[1], InCheck: check}
	resource.address = resource.ResourceType + "." + resource.Name
	if resource.Mode != Managed {
		resource.address = resource.Mode + "." + resource.address
	}
	m.Resources.set(resource.address, resource)
}

// A Resource is a resource, data or ephemeral block.
type Resource struct {
	*Block
	Mode, ResourceType, Name string
	// InCheck is the check block that holds a data source, or nil. Only that check may refer to it.
	InCheck *Block
	address string
}

// Managed is the Mode of a resource block.
const Managed = "resource"

// Address is how a reference in the same module spells the resource.
func (r *Resource) Address() string { return r.address }
