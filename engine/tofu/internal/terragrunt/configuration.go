package terragrunt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// A configuration is a file with those that it includes.
type configuration struct {
	*evaluation
	// dir is absolute.
	dir      string
	schema   *schema
	own      *file
	includes []include
	// values is nil unless a stack or a file gives some.
	values *value.Value
	// template says that the file needs the values of a stack, and that none generates it.
	template bool
	// incomplete says that a part was not read, which may set or declare anything.
	incomplete bool
	faults     faults
}

// An include is an include block with its file, which is nil if it was not read.
type include struct {
	*block
	path     string
	included *file
}

// load reads a file and its includes. values may be nil.
func (e *evaluation) load(name string, s *schema, values *value.Value) (*configuration, error) {
	c := &configuration{evaluation: e, dir: path.Dir(name), schema: s, values: values}
	var err error
	c.own, err = c.newFile(name)
	if err != nil {
		return nil, err
	}
	if values == nil && e.exists(path.Join(c.dir, valuesFile)) {
		c.values, err = c.readValues(path.Join(c.dir, valuesFile))
		if err != nil {
			return nil, err
		}
	}
	if c.values == nil && usesValues(c.own.body) {
		c.values, c.template = placeholder("values"), true
	}
	c.check(c.own.body, s, "", hcl.Range{})
	// The path of one include cannot see the others.
	var includes []include
	for _, b := range c.own.blocks("include") {
		includes = append(includes, c.include(b))
	}
	c.includes = includes
	return c, nil
}

func (c *configuration) include(b *block) include {
	in := include{block: b}
	b.choice("merge_strategy", "no_merge", "shallow", "deep")
	name, known := b.text("path")
	if !known {
		c.incomplete = true
		return in
	}
	in.path = from(c.dir, name)
	f, err := c.newFile(in.path)
	if err != nil {
		c.incomplete = true
		b.report("path", err)
		return in
	}
	f.includedBy, in.included = b, f
	c.check(f.body, c.schema, "", hcl.Range{})
	for _, nested := range f.blocks("include") {
		c.incomplete = true
		c.report(nested.at, nested.subject, refuse("include both files from the unit", "%s is included, so it cannot include another file", c.rel(in.path)))
	}
	return in
}

func (c *configuration) report(at hcl.Range, subject string, err error) {
	c.faults.add(at, subject, err, false)
}

// layers returns the files that are merged, the weakest first.
func (c *configuration) layers() []*file {
	var layers []*file
	for _, in := range c.includes {
		if in.included != nil && in.included.merges() {
			layers = append(layers, in.included)
		}
	}
	return append(layers, c.own)
}

func (f *file) merges() bool       { return textOf(f.includedBy.get("merge_strategy")) != "no_merge" }
func (f *file) mergesDeeply() bool { return textOf(f.includedBy.get("merge_strategy")) == "deep" }

// merged returns the configuration's blocks of a type.
func (c *configuration) merged(kind string) []*block { return mergeBlocks(c.layers(), kind) }

func mergeBlocks(layers []*file, kind string) []*block {
	var merged []*block
	for _, layer := range layers {
		for _, b := range layer.blocks(kind) {
			i := slices.Index(names(merged), b.name)
			if i < 0 {
				merged = append(merged, b)
				continue
			}
			if kind == "terraform" || kind == "dependency" && merged[i].file.mergesDeeply() {
				b.under = merged[i]
			}
			merged[i] = b
		}
	}
	return merged
}

// only returns the configuration's one block of a type, or nil.
func (c *configuration) only(kind string) *block { return find(c.merged(kind), "") }

// within returns the hooks or the extra_arguments of a terraform block, which may be nil, and of those under it.
func (b *block) within(kind string) []*block {
	if b == nil {
		return nil
	}
	merged := b.under.within(kind)
	for _, nested := range b.nested(kind) {
		if i := slices.Index(names(merged), nested.name); i >= 0 {
			merged[i] = nested
		} else {
			merged = append(merged, nested)
		}
	}
	return merged
}

// setting returns an argument of the strongest file that has it, or nil.
func setting(layers []*file, name string) *value.Value {
	for _, layer := range slices.Backward(layers) {
		if v := layer.root().get(name); v != nil {
			return v
		}
	}
	return nil
}

// mergeInputs returns nil if no file has any.
func mergeInputs(layers []*file) *value.Value {
	var inputs *value.Value
	for _, layer := range slices.Backward(layers) {
		if own := layer.root().get("inputs"); own != nil && own.MayBe(value.Map, value.Object) {
			inputs = merge(withoutTypes(own), inputs, layer.mergesDeeply())
		}
	}
	return inputs
}

// evaluateAll evaluates every file in full, and reports what Terragrunt refuses in their merging.
func (c *configuration) evaluateAll() {
	files := []*file{c.own}
	for _, in := range c.includes {
		if in.included != nil {
			files = append(files, in.included)
		}
	}
	for _, f := range files {
		f.allLocals()
		f.root().evaluateAll()
		if inputs := f.root().get("inputs"); inputs != nil && !inputs.MayBe(value.Map, value.Object) {
			c.report(f.root().placeOf("inputs"), "inputs", refuse("give it an object", "inputs is %s", inputs.Shape().Described()))
		}
	}
	stronger := map[string]*block{}
	for _, layer := range slices.Backward(c.layers()) {
		for _, b := range layer.blocks("generate") {
			again := stronger[b.name]
			if again != nil && again.file != layer && !layer.mergesDeeply() && b.name != "*" && !pinsBefore(c.loader.Tree, refusesRepeatedGenerate) {
				const fix = `rename one, or set merge_strategy = "deep" in the include block`
				c.report(again.at, b.subject, refuse(fix, "the included %s has a block %s too", c.rel(layer.name), b.subject))
			}
			stronger[b.name] = b
		}
	}
}

func (f *file) resolveInclude(steps hcl.Traversal) (*value.Value, hcl.Traversal, error) {
	includes := f.includes
	if f.includedBy != nil {
		includes = nil
	}
	if len(includes) == 1 && includes[0].name == "" {
		return f.exposed(includes[0], steps)
	}
	var labels []string
	all := map[string]*value.Value{}
	for _, in := range includes {
		switch name := stepName(steps, 0); {
		case name == "" && isTrue(in.get("expose")):
			all[in.name], _, _ = f.exposed(in, nil)
		case name != "" && name == in.name:
			return f.exposed(in, steps[1:])
		}
		labels = append(labels, in.name)
	}
	if stepName(steps, 0) == "" {
		return object(all), steps, nil
	}
	return nil, nil, undeclared("include", stepName(steps, 0), labels)
}

// exposed evaluates only the part that is read, since the rest may rest on the reader's own locals.
func (f *file) exposed(in include, steps hcl.Traversal) (*value.Value, hcl.Traversal, error) {
	expose := in.get("expose")
	switch {
	case expose == nil || isFalse(expose):
		return nil, nil, refuse("add expose = true to the include block", "%s is not exposed", in.subject)
	case in.included == nil:
		return placeholder(in.subject), steps, nil
	}
	layers := []*file{in.included}
	if part := f.part(layers, stepName(steps, 0)); part != nil {
		return part, steps[1:], nil
	}
	return f.whole(layers), steps, nil
}

var partNames = strings.Fields(textSettings + " locals inputs prevent_destroy skip iam_assume_role_duration retryable_errors " +
	"terraform remote_state dependencies dependency generate feature exclude catalog engine")

// whole returns some merged files as read_terragrunt_config gives them.
func (c *configuration) whole(layers []*file) *value.Value {
	fields := map[string]*value.Value{"dependencies": value.Nil, "iam_assume_role_duration": value.Nil}
	for _, name := range partNames {
		if part := c.part(layers, name); part != nil {
			fields[name] = part
		}
	}
	return object(fields)
}

// part returns one attribute of whole, or nil.
func (c *configuration) part(layers []*file, name string) *value.Value {
	last := layers[len(layers)-1]
	switch {
	case name == "locals" && len(last.locals()) > 0:
		return withoutTypes(last.allLocals())
	case name == "locals":
		return value.Nil
	case name == "inputs":
		return cmp.Or(mergeInputs(layers), value.Nil)
	case slices.Contains(strings.Fields(textSettings), name):
		return cmp.Or(setting(layers, name), value.Text(""))
	case c.schema.blocks[name] == nil:
		return setting(layers, name)
	}
	blocks := mergeBlocks(layers, name)
	if c.schema.blocks[name].labelled {
		return c.byName(blocks)
	}
	if len(blocks) == 0 {
		return nil
	}
	v := blocks[0].value()
	for kind := range blocks[0].schema.blocks {
		v = v.WithField(kind, c.byName(blocks[0].within(kind)))
	}
	return v
}

func (c *configuration) byName(blocks []*block) *value.Value {
	fields := map[string]*value.Value{}
	for _, b := range blocks {
		fields[b.name] = b.value()
		if b.kind == "dependency" {
			fields[b.name] = fields[b.name].WithField("outputs", c.outputsOf(b))
		}
	}
	return object(fields)
}
