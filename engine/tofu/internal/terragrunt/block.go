package terragrunt

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// A block is a block of a file, or the object that stands for one, as in generate = { ... }.
type block struct {
	file                *file
	kind, name, subject string
	at                  hcl.Range
	schema              *schema
	// Either body or fields is set.
	body   *hclsyntax.Body
	fields *value.Value
	// under is the block of an included file that this one is merged with.
	under *block
}

func (f *file) root() *block { return &block{file: f, body: f.body, schema: f.schema} }

func (f *file) blocks(kind string) []*block {
	blocks := f.root().nested(kind)
	if kind != "generate" && kind != "remote_state" {
		return blocks
	}
	v := f.root().get(kind)
	switch {
	case v == nil:
	case kind == "remote_state":
		blocks = append(blocks, f.blockFrom(kind, "", v))
	case v.Opaque():
		blocks = append(blocks, f.blockFrom(kind, "*", v))
	default:
		for _, name := range v.Keys() {
			blocks = append(blocks, f.blockFrom(kind, name, v.Field(name)))
		}
	}
	return blocks
}

func (f *file) blockFrom(kind, name string, fields *value.Value) *block {
	b := &block{file: f, kind: kind, name: name, subject: kind, at: f.body.Attributes[kind].NameRange, schema: f.schema.blocks[kind], fields: fields}
	if name != "" {
		b.subject += "." + name
	}
	return b
}

func (b *block) nested(kind string) []*block {
	var blocks []*block
	for _, syntax := range b.body.Blocks {
		if syntax.Type != kind || b.schema.blocks[kind] == nil {
			continue
		}
		nested := &block{file: b.file, kind: kind, subject: subjectOf(syntax), at: syntax.DefRange(), schema: b.schema.blocks[kind], body: syntax.Body}
		if len(syntax.Labels) > 0 {
			nested.name = syntax.Labels[0]
		}
		blocks = append(blocks, nested)
	}
	return blocks
}

// get returns an argument, or nil if it is null or not set. The block may be nil.
func (b *block) get(name string) *value.Value {
	if b == nil {
		return nil
	}
	v, under := b.own(name), b.under.get(name)
	switch {
	case isNull(v):
		return under
	case under != nil && name == "mock_outputs":
		return mergeDeeply(under, v)
	}
	return v
}

func (b *block) own(name string) *value.Value {
	if b.body == nil {
		return attribute(b.fields, name)
	}
	written, subject := b.body.Attributes[name], name
	if written == nil {
		return nil
	}
	if b.subject != "" {
		subject = b.subject + "." + name
	}
	if v := b.file.argument(written, b.kind, subject); v != nil {
		return v
	}
	return placeholder(subject)
}

// placeOf returns where an argument is written.
func (b *block) placeOf(name string) hcl.Range {
	switch {
	case b.body != nil && b.body.Attributes[name] != nil:
		return b.body.Attributes[name].Expr.Range()
	case b.under != nil:
		return b.under.placeOf(name)
	}
	return b.at
}

// report records a fault of an argument's value.
func (b *block) report(name string, err error) {
	v := b.get(name)
	b.file.faults.add(b.placeOf(name), b.subject, err, b.file.template || v != nil && v.Holds(value.Assumed))
}

// text returns an argument that must be a known string. It returns false if it is not set, or reports why it is not that.
func (b *block) text(name string) (string, bool) {
	v := b.get(name)
	switch {
	case v == nil:
	case v.Kind() == value.String:
		return v.Str(), true
	case !v.Known():
		b.report(name, notKnown(b.subject+"."+name, v))
	default:
		b.report(name, refuse("give it a string", "%s.%s is %s", b.subject, name, v.Kind().Described()))
	}
	return "", false
}

// choice returns an argument that must be one of some words, or "".
func (b *block) choice(name string, choices ...string) string {
	word, known := b.text(name)
	if known && !slices.Contains(choices, word) {
		b.report(name, undeclared("choice of "+name, word, choices))
		return ""
	}
	return word
}

// evaluateAll evaluates what Terragrunt would, though nothing here needs it.
func (b *block) evaluateAll() {
	for _, attribute := range config.InOrder(b.body.Attributes) {
		if slices.Contains(b.schema.arguments(), attribute.Name) {
			b.own(attribute.Name)
		}
	}
	var kinds []string
	for _, syntax := range b.body.Blocks {
		if !slices.Contains(kinds, syntax.Type) {
			kinds = append(kinds, syntax.Type)
		}
	}
	for _, kind := range kinds {
		for _, nested := range b.nested(kind) {
			nested.evaluateAll()
		}
	}
}

// value returns the block's arguments as another file reads them.
func (b *block) value() *value.Value {
	fields := map[string]*value.Value{}
	for _, name := range b.schema.arguments() {
		fields[name] = cmp.Or(b.get(name), value.Nil)
	}
	if b.schema.labelled && b.kind != "generate" {
		fields["name"] = value.Text(b.name)
	}
	return object(fields)
}

// find returns the last block with a name, or nil.
func find(blocks []*block, name string) *block {
	for _, b := range slices.Backward(blocks) {
		if b.name == name {
			return b
		}
	}
	return nil
}

func names(blocks []*block) []string {
	all := make([]string, len(blocks))
	for i, b := range blocks {
		all[i] = b.name
	}
	return all
}
