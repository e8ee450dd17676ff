package terragrunt

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// An Outline is what is known of a unit without the outputs of any other.
type Outline struct {
	// Files are the user's own Terragrunt files that it is made of.
	Files []string
	// Modules are the folders in the repository whose configuration files it runs: its source, and its own.
	Modules []string
	// Fragments are the configuration files that it reads as text, as a generate block does.
	Fragments []string
	// Generates says that it has generate blocks.
	Generates bool

	hasSource bool
	remote    Source
	included  []string
	// dependencies come before the unit.
	dependencies []string
}

// Outline returns that of one of the estate's units.
func (e *Estate) Outline(dir string) *Outline {
	return e.outlines.Get(e.loader.Tree, dir, func(tree *source.Tree) *Outline {
		u := e.index().units[dir]
		evaluation := e.Through(tree).evaluationOf(u)
		o := &Outline{}
		if c, _ := evaluation.loadUnit(u); c != nil {
			c.evaluateAll()
			o.describe(c)
		}
		o.Files = slices.Concat(u.files, evaluation.ownFiles(), []string{u.at.Filename})
		slices.Sort(o.Files)
		o.Files = slices.Compact(o.Files)
		o.Fragments = slices.DeleteFunc(evaluation.fragments, func(name string) bool { return !tree.Has(name) })
		return o
	})
}

func (o *Outline) describe(c *configuration) {
	for _, in := range c.includes {
		o.included = append(o.included, c.rel(in.path))
	}
	for _, d := range c.dependencies() {
		o.dependencies = append(o.dependencies, d.dir)
	}
	written := c.only("terraform").get("source")
	o.hasSource, o.Generates = written != nil, len(c.merged("generate")) > 0
	folders := []folder{c.locate(c.dir)}
	if isRemote(textOf(written)) {
		o.remote = parseSource(written.Str())
	} else if found, err := c.localSource(textOf(written)); err == nil {
		folders = slices.Compact([]folder{found, folders[0]})
	}
	for _, f := range folders {
		if f.foreign == nil {
			o.Modules = append(o.Modules, f.dir)
		}
	}
}

func (e *Estate) evaluationOf(u *unit) *evaluation {
	if u.stack != "" {
		// What the stack read counts as read for each of its units.
		e.expansion(u.stack)
	}
	return e.newEvaluation(u.dir, e.index().generated)
}

// loadUnit returns nil for a unit that has no configuration to read.
func (e *evaluation) loadUnit(u *unit) (*configuration, error) {
	if u.unread {
		return nil, nil
	}
	c, err := e.load(e.configFile(e.abs(u.dir)), unitSchema, u.values)
	if err != nil {
		return nil, err
	}
	c.incomplete = c.incomplete || u.incomplete
	if u.template || c.template {
		c.template = true
		for i := range c.faults {
			c.faults[i].doubtful = true
		}
	}
	return c, nil
}

func (e *evaluation) ownFiles() []string {
	var names []string
	for _, f := range e.files {
		if found := e.locate(f.name); found.foreign == nil && !path.IsAbs(found.dir) {
			names = append(names, found.dir)
		}
	}
	return names
}

// ownPlace returns a range, or if it is in someone else's file, the unit's block in its stack.
func (u *unit) ownPlace(at hcl.Range) hcl.Range {
	if config.Own(at) {
		return at
	}
	return u.at
}
