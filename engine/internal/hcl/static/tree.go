package static

import (
	"fmt"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// A tree is one run of Check.
type tree struct {
	Options
	places []*place
	// vertices counts those of all places.
	vertices int
	// usedProviders are the provider blocks that some resource gets its configuration from.
	usedProviders map[node]bool
	// allowedBefore memoizes allowsTerraformBefore.
	allowedBefore map[release]bool
}

// A place is a Module with what Check knows of it. Its own findings are those that take a second module.
type place struct {
	*Module
	reporter
	tree     *tree
	analysis *analysis
	parent   *place
	children map[string]*place
	// prefix starts the addresses of what is here, and offset the numbers of its vertices in the tree.
	prefix string
	offset int
	// providers memoizes findProvider.
	providers map[configuration]node
}

func newTree(root *Module, options Options) *tree {
	t := &tree{Options: options, usedProviders: map[node]bool{}, allowedBefore: map[release]bool{}}
	t.add(root, nil, "")
	return t
}

func (t *tree) add(m *Module, parent *place, prefix string) *place {
	p := &place{
		Module: m, reporter: reporter{module: m.Module}, tree: t, analysis: analyse(m.Module),
		parent: parent, children: map[string]*place{}, prefix: prefix, offset: t.vertices, providers: map[configuration]node{},
	}
	t.places = append(t.places, p)
	t.vertices += len(p.analysis.vertices)
	for _, name := range m.Calls.Names {
		if child := m.Children[name]; child != nil && len(child.Problems) == 0 && len(child.Files) > 0 {
			p.children[name] = t.add(child, p, prefix+"module."+name+".")
		}
	}
	return p
}

// caller returns the parent's call of a place that is not the root.
func (p *place) caller() *call { return p.parent.analysis.calls[p.Call.Labels[0]] }

func (p *place) applies(c conditions) bool {
	switch {
	case c.tool != Either && c.tool != p.tree.Dialect && !p.tree.Disputed:
		return false
	case c.rootOnly && (p.parent != nil || p.tree.Reusable), c.childOnly && p.parent == nil:
		return false
	}
	return c.provider == nil || p.tree.usedProviders[node{p, c.provider}]
}

const (
	onlyIfExpanded = "this is refused only if the dynamic block around it makes a block"
	onlyIfNewer    = "required_version asks for a newer release than iac-advisor knows, which may accept this"
)

func (p *place) doubt(c conditions) string {
	switch {
	case c.unsure != "":
		return c.unsure
	case c.tool != Either && p.tree.Disputed:
		return "it is not clear which tool runs the project: it is set up for Terraform, and has features of OpenTofu"
	case c.undeclared && p.unseenFiles() != "":
		return p.unseenFiles()
	case c.instanceOf != nil && !p.hasInstance(c.instanceOf):
		return fmt.Sprintf("this is refused only if %s has an instance", addressOf(c.instanceOf))
	case c.dynamic != nil && !p.Expanded[c.dynamic]:
		return onlyIfExpanded
	case c.atPlan && !p.exists():
		return "this is refused only if the module has an instance"
	case p.tree.Dialect != OpenTofu && p.needsOlder():
		return "required_version asks for Terraform before 0.12, which has another language"
	case c.since != 0 && p.tree.Dialect != OpenTofu && p.tree.allowsTerraformBefore(c.since):
		return fmt.Sprintf("Terraform before %s accepts this, and required_version does not rule that out", c.since)
	case c.novel && p.needsNewer():
		return onlyIfNewer
	}
	return ""
}

// MayBeGenerated is the Doubt of an undeclared name in an Open module.
const MayBeGenerated = "a file that is generated into the module may declare it"

// unseenFiles says why the module may have more files than were read, or returns "".
func (p *place) unseenFiles() string {
	switch {
	case p.parent == nil && p.tree.Open:
		return MayBeGenerated
	case len(p.Ignored) > 0:
		return p.Ignored[0] + ", which is ignored, may declare it"
	}
	return ""
}

func (p *place) exists() bool { return p.parent == nil || p.parent.hasInstance(p.Call) }

func (p *place) hasInstance(block *config.Block) bool {
	return p.Instances[addressOf(block)] || neverEmpty(block) && p.exists()
}
