package terragrunt

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

const (
	stackDir = ".terragrunt-stack"

	maxStackDepth = 16
	maxStackUnits = 10_000
)

// An expansion is what `terragrunt stack generate` makes of one stack file, with the stacks in it.
type expansion struct {
	estate *Estate
	file   string
	units  []*unit
	// generated has the folder that each generated one is a copy of.
	generated map[string]folder
	sources   []Source
}

// expansion evaluates a stack once for all its units.
func (e *Estate) expansion(file string) *expansion {
	return e.expansions.Get(e.loader.Tree, file, func(tree *source.Tree) *expansion {
		x := &expansion{estate: e.Through(tree), file: file, generated: map[string]folder{}}
		x.expand(&unit{dir: path.Dir(file), stack: file, at: startOf(file), files: []string{file}}, 0)
		return x
	})
}

// expand adds the units of a stack. What is wrong with the stack itself makes it a project too.
func (x *expansion) expand(stack *unit, depth int) {
	e := x.estate.newEvaluation(stack.dir, x.generated)
	c, err := e.load(e.abs(path.Join(stack.dir, stackFile)), stackSchema, stack.values)
	if err != nil {
		stack.faults.add(stack.at, "the stack", err, stack.template)
		x.addUnread(stack)
		return
	}
	c.template = c.template || stack.template
	c.own.allLocals()
	stack.faults = append(stack.faults, c.faults...)
	for _, b := range slices.Concat(c.own.blocks("unit"), c.own.blocks("stack")) {
		c.faults = nil
		u := x.component(c, b, stack)
		switch {
		case u == nil:
			stack.faults = append(stack.faults, c.faults...)
		case u.unread:
			x.addUnread(u)
		case depth >= maxStackDepth || len(x.generated) > maxStackUnits:
			err := expr.Limit("stacks nest deeper than the limit of %d, or make more than %d units", maxStackDepth, maxStackUnits)
			stack.faults.add(b.at, b.subject, err, false)
			x.addUnread(stack)
			return
		case b.kind == "stack":
			x.expand(u, depth+1)
		default:
			x.units = append(x.units, u)
		}
	}
	if len(stack.faults) > 0 {
		stack.hidden = e.hidden
		x.addUnread(stack)
	}
}

func (x *expansion) addUnread(u *unit) {
	u.unread = true
	x.units = append(x.units, u)
}

// component returns the unit or the stack that a block makes, or nil if not even its folder is known.
func (x *expansion) component(c *configuration, b *block, stack *unit) *unit {
	b.evaluateAll()
	name, known := b.text("path")
	if !known {
		return nil
	}
	u := &unit{dir: path.Join(stack.dir, stackDir, name), stack: x.file, at: b.at, template: c.template, hidden: c.hidden}
	if isTrue(b.get("no_dot_terragrunt_stack")) {
		u.dir = path.Join(stack.dir, name)
	}
	if !config.Own(u.at) {
		u.at = stack.at
	}
	if _, taken := x.generated[u.dir]; taken {
		b.report("path", refuse("give it a path of its own", "another block of the stack has the path of %s", b.subject))
		return nil
	}
	if !filepath.IsLocal(name) {
		b.report("path", refuse("give it a path inside the stack", "the path of %s leaves the stack's folder", b.subject))
		return nil
	}
	u.values = withoutTypes(cmp.Or(b.get("values"), object(nil)))
	// An identity is worked out on first use. Doing that here lets the units share their values.
	u.values.Identity()
	original, found := x.original(c, b)
	if found {
		x.generated[u.dir] = original
	}
	u.unread, u.incomplete = !found, c.incomplete
	u.faults, u.files = c.faults, slices.Concat(stack.files, c.ownFiles())
	return u
}

// original returns the folder that a unit or a stack is a copy of.
func (x *expansion) original(c *configuration, b *block) (folder, bool) {
	written, known := b.text("source")
	if !known {
		return folder{}, false
	}
	original, err := c.localSource(written)
	if isRemote(written) && err != nil {
		remote := parseSource(written)
		x.sources = append(x.sources, remote)
		// Stacks are expanded while projects are discovered, which cannot be interrupted.
		original, err = x.estate.resolve(context.Background(), remote, c.rel(c.dir), b.subject)
	}
	if err != nil {
		b.report("source", err)
		return folder{}, false
	}
	wanted, tree := unitFile, c.loaderOf(original).Tree
	if b.kind == "stack" {
		wanted = stackFile
	}
	if _, err := eval.Files(tree).Stat(path.Join(original.dir, wanted)); err != nil {
		if isTrue(b.get("no_validation")) || isTrue(b.get("no_dot_terragrunt_stack")) {
			err = notEvaluated("the source of %s has no %s", b.subject, wanted)
		}
		b.report("source", fmt.Errorf("the source of %s is no %s: %w", b.subject, b.kind, err))
		return folder{}, false
	}
	return original, true
}

func startOf(file string) hcl.Range {
	return hcl.Range{Filename: file, Start: hcl.InitialPos, End: hcl.InitialPos}
}

// A unit is a folder that Terragrunt runs, or a part of a stack that could not be expanded.
type unit struct {
	dir string
	// at is the place for what has none in the user's own files.
	at hcl.Range
	// unread says that there is no configuration to evaluate. The faults say why.
	unread bool

	// The rest is for the units of a stack.
	stack                string
	values               *value.Value
	template, incomplete bool
	files                []string
	faults               faults
	hidden               map[hcl.Range]bool
}
