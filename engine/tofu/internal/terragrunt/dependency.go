package terragrunt

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// Outputs are what a unit gives to those that depend on it. They are shared, and must not be changed.
type Outputs struct {
	byName map[string]model.Values
	// complete says that the unit has no others, and assumed that real runs may give it other inputs.
	complete, assumed bool
}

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
	origin := model.Origin{Kind: model.FromData, Address: b.subject}
	if written == nil || written.Kind() != value.String {
		return value.FromOrigin(origin)
	}
	dir := c.target(written.Str())
	origin.Version = relative(c.dir, from(c.top, dir))
	var outputs *Outputs
	if givesOutputs(b) {
		c.needs = append(c.needs, dir)
		if c.outputs != nil {
			outputs = c.outputs(dir)
		}
	}
	fixture, _ := c.fixtures[b.subject].(map[string]any)
	mocks := orElse(b.get("mock_outputs"), object(nil))
	whole := value.FromOrigin(origin)
	fields := map[string]*value.Value{}
	if mergesMocks(b) {
		for _, name := range mocks.Keys() {
			fields[name], _ = whole.Attr(name)
		}
	}
	if outputs != nil {
		for name, output := range outputs.byName {
			origin.Attribute = name
			fields[name] = outputValue(output, origin)
			if outputs.assumed {
				fields[name] = fields[name].Mark(value.Assumed)
			}
		}
	}
	for name, plain := range fixture {
		fields[name] = value.FromPlain(plain)
	}
	// A unit that has no outputs gives the mocks.
	if outputs != nil && outputs.complete && len(outputs.byName) > 0 && (!mergesMocks(b) || !mocks.Opaque()) {
		return object(fields).DecidedBy(written)
	}
	return object(fields).Open(whole, whole.Attr).DecidedBy(written)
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

// outputValue turns an output of a graph back into a value. Its unknowns change when what they are made of does.
func outputValue(output model.Values, origin model.Origin) *value.Value {
	unknownAt := func(at model.Path, version any) *value.Value {
		part := origin
		part.Attribute, part.Version = append(model.Path{origin.Attribute}, at[1:]...).String(), secret.Digest([]any{origin.Version, version})
		return value.FromOrigin(part)
	}
	v := value.FromPlain(output.Inputs)
	for _, found := range output.Secrets {
		v = v.ReplaceAt(found.Path, unknownAt(found.Path, found.Digest))
	}
	for _, unknown := range output.Unknown {
		v = v.ReplaceAt(unknown.Path, unknownAt(unknown.Path, fmt.Sprint(unknown.Expression, unknown.Origins)))
	}
	// A state holds no output that is null, so the reader gets a mock or its own fallback.
	v = v.Field("value")
	if isNull(v) {
		return value.FromOrigin(origin)
	}
	return v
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
	for _, written := range orElse(b.get("paths"), value.Nil).Items() {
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
func (e *Estate) pathTo(start, end string, next func(*Outline) []string) []string {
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
		for _, further := range next(e.Outline(dir)) {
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
		cycle := c.estate.pathTo(d.dir, dir, func(o *Outline) []string { return o.dependencies })
		if cycle != nil && !reported[d.dir] {
			reported[d.dir] = true
			err := refuse("remove one of the dependencies", "the units depend on each other in a cycle: %s -> %s", dir, strings.Join(cycle, " -> "))
			c.faults.add(d.at, d.subject, err, c.template)
		}
	}
}
