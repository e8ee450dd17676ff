package terragrunt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A dependency is a unit that another must be applied after.
type dependency struct {
	dir, subject string
	at           hcl.Range
}

// target returns the folder that a dependency's path names, from the repository's root.
func (c *configuration) target(name string) string {
	abs := from(c.dir, name)
	if strings.HasSuffix(abs, ".hcl") || strings.HasSuffix(abs, ".hcl.json") {
		abs = path.Dir(abs)
	}
	return c.rel(abs)
}

// outputsOf never gives a mock value: it stands for something that is not known.
func (c *configuration) outputsOf(b *block) *value.Value {
	written := b.get("config_path")
	reader := eval.OutputReader{Link: c.linkOf(b), Attribute: "outputs"}
	if written == nil || written.Kind() != value.String {
		return reader.Value()
	}
	reader.Version = relative(c.dir, from(c.top, reader.Link.Target.Name))
	if mergesMocks(b) && appliesMocks(b) {
		reader.Defaults = b.get("mock_outputs")
	}
	if mocks := reader.Defaults; mocks != nil && mocks.IsMapping() {
		reader.Defaults = mocks.Rebuild(func(i int, _ *value.Value) *value.Value { return reader.Unknown(mocks.Keys()[i]) })
	}
	outputs := reader.Value()
	fixture, _ := c.fixtures[b.subject].(map[string]any)
	for name, plain := range fixture {
		outputs = outputs.WithField(name, value.FromPlain(plain))
	}
	return outputs.DecidedBy(written)
}

// linkOf follows a dependency block the first time that it is asked about.
func (c *configuration) linkOf(b *block) *model.Link {
	link := &model.Link{Kind: model.Dependency, Address: b.subject, Target: model.StateName{Backend: model.UnitBackend, Name: model.Wildcard}}
	if written := textOf(b.get("config_path")); written != "" {
		link.Target.Name = c.target(written)
	}
	if !givesOutputs(b) {
		return link
	}
	for _, known := range c.links {
		if known.Address == link.Address && known.Target == link.Target {
			return known
		}
	}
	link.Location = c.loader.Locate(c.unitAt)
	if config.Own(b.at) {
		link.Location = c.loader.Locate(b.at)
	}
	if c.follow != nil {
		c.follow(link)
	}
	c.links = append(c.links, link)
	return link
}

func isEnabled(b *block) bool { return b.get("enabled") == nil || isTrue(b.get("enabled")) }

func givesOutputs(b *block) bool {
	return isEnabled(b) && (b.get("skip_outputs") == nil || isFalse(b.get("skip_outputs")))
}

func mergesMocks(b *block) bool {
	if strategy := b.get("mock_outputs_merge_strategy_with_state"); strategy != nil {
		return strategy.Str() != "no_merge"
	}
	return b.get("mock_outputs_merge_with_state") != nil && !isFalse(b.get("mock_outputs_merge_with_state"))
}

// appliesMocks reports whether a real apply may take a mock, as it takes a default.
func appliesMocks(b *block) bool {
	allowed := b.get("mock_outputs_allowed_terraform_commands")
	return isNull(allowed) || allowed.Known() && len(allowed.Items()) == 0 || mayList(allowed, "apply")
}

// dependencies returns the units that come before this one, and reports the paths that lead to none.
func (c *configuration) dependencies() []dependency {
	var all []dependency
	for _, b := range c.merged("dependency") {
		written := b.get("config_path")
		if !isEnabled(b) || written == nil || written.Kind() != value.String {
			continue
		}
		found := dependency{c.target(written.Str()), b.subject, b.placeOf("config_path")}
		all = append(all, found)
		if err := c.lacksUnit(written.Str()); err != nil && givesOutputs(b) {
			c.faults.add(found.at, b.subject, err, c.template || b.value().WithField("mock_outputs", nil).Holds(value.Assumed))
		}
	}
	for _, layer := range c.layers() {
		for _, b := range layer.blocks("dependencies") {
			all = append(all, c.listedDependencies(b)...)
		}
	}
	return all
}

func (c *configuration) listedDependencies(b *block) []dependency {
	var all []dependency
	for _, written := range cmp.Or(b.get("paths"), value.Nil).Items() {
		if written.Kind() != value.String {
			continue
		}
		found := dependency{c.target(written.Str()), b.subject, placeOf(written, b.at)}
		all = append(all, found)
		if _, err := c.stat(from(c.dir, written.Str())); err != nil && !c.mayBeGenerated(found.dir) {
			c.faults.add(found.at, b.subject, err, c.template || b.get("paths").Holds(value.Assumed))
		}
	}
	return all
}

// lacksUnit returns why a path leads to no unit, or nil.
func (c *configuration) lacksUnit(name string) error {
	abs := from(c.dir, name)
	if c.mayBeGenerated(c.rel(abs)) {
		return nil
	}
	if _, err := c.stat(abs); err != nil {
		return err
	}
	// A newer release takes a stack for a dependency.
	if file := c.configFile(abs); !c.exists(file) && !c.exists(path.Join(abs, stackFile)) {
		return eval.Missing(c.loader.Tree, c.rel(file))
	}
	return nil
}

// mayBeGenerated reports whether a stack makes a folder, or a part of a stack that was not read may.
func (c *configuration) mayBeGenerated(dir string) bool {
	for _, u := range c.estate.index().unread {
		if source.Within(dir, u) {
			return true
		}
	}
	for generated := range c.generated {
		if source.Within(generated, dir) {
			return true
		}
	}
	return false
}

// pathTo returns the folders on a way from one unit to another, or nil.
func (e *Estate) pathTo(start, end string) []string {
	seen := map[string]bool{}
	var visit func(dir string) []string
	visit = func(dir string) []string {
		if dir == end {
			return []string{dir}
		}
		if seen[dir] || e.index().units[dir] == nil {
			return nil
		}
		seen[dir] = true
		for _, further := range e.Outline(dir).dependencies {
			if rest := visit(further); rest != nil {
				return slices.Insert(rest, 0, dir)
			}
		}
		return nil
	}
	return visit(start)
}

func (c *configuration) checkCycles(dir string, dependencies []dependency) {
	reported := map[string]bool{}
	for _, d := range dependencies {
		cycle := c.estate.pathTo(d.dir, dir)
		if cycle != nil && !reported[d.dir] {
			reported[d.dir] = true
			err := refuse("remove one of the dependencies", "the units depend on each other in a cycle: %s -> %s", dir, strings.Join(cycle, " -> "))
			c.faults.add(d.at, d.subject, err, c.template)
		}
	}
}
