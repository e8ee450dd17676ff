package provider

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// Unknown is a value that is not known. Its Type may be cty.DynamicPseudoType, or unset.
type Unknown struct {
	Type cty.Type
	// Set says that the provider will see a value here when it validates.
	Set bool
}

// Blocks are the nested blocks of one name.
type Blocks struct {
	Items []map[string]any
	// Open says that a dynamic block leaves their number unknown. Items may then include its content.
	Open bool
}

// Check returns the faults in the body of a block.
func (s *Schema) Check(body map[string]any) []Fault { return s.check(body, false) }

// CheckPlain is Check for Pulumi's inputs and for .tf.json, where a block is a map or a list of maps.
// An object may leave out attributes, a list of at most one item may be that item, and a string may
// be an object, as a policy or an asset is.
func (s *Schema) CheckPlain(body map[string]any) []Fault { return s.check(body, true) }

func (s *Schema) check(body map[string]any, plain bool) []Fault {
	return s.faults(func(root *record.Field) []refusal {
		c := &checker{schema: s, plain: plain}
		c.body(root, nil, body, false)
		return c.refusals
	})
}

// A checker checks against one recorded version.
type checker struct {
	schema   *Schema
	plain    bool
	refusals []refusal
}

func (c *checker) refuse(path model.Path, problem Problem, name, format string, args ...any) *refusal {
	c.refusals = append(c.refusals, refusal{Fault: Fault{Path: path, Problem: problem, Name: name, Message: fmt.Sprintf(format, args...)}})
	return &c.refusals[len(c.refusals)-1]
}

// place names a block in a message.
func (c *checker) place(path model.Path) string {
	if len(path) == 0 {
		return c.schema.subject()
	}
	var names []string
	f := c.schema.nearest()
	for i, step := range path {
		// A map's keys are the user's values.
		parent := find(f, path[:i])
		if name, isName := step.(string); isName && (parent == nil || find(f, path[:i+1]) != parent) {
			names = append(names, name)
		}
	}
	return fmt.Sprintf("%q in %s", strings.Join(names, "."), c.schema.subject())
}

// body checks a block, or an object in an attribute, which is a literal.
func (c *checker) body(block *record.Field, path model.Path, body map[string]any, literal bool) {
	names := slices.AppendSeq(make([]string, 0, len(body)), maps.Keys(body))
	slices.Sort(names)
	for _, name := range names {
		f := block.Child(name)
		switch {
		case f != nil:
			c.field(f, path.Child(name), body[name])
		// OpenTofu drops an object's extra attributes when it converts it.
		case !literal && (!c.plain || body[name] != nil):
			c.unknown(block, path, body, name)
		}
	}
	for _, f := range block.Fields {
		if literal || f.Has(record.Required) || f.MinItems > 0 {
			c.required(block, f, path, body, literal)
		}
	}
	for _, relation := range block.Relations {
		c.relation(block, relation, path, body)
	}
}

func (c *checker) unknown(block *record.Field, path model.Path, body map[string]any, name string) {
	problem, word := UnknownArgument, "argument"
	if _, isBlock := body[name].(Blocks); isBlock {
		problem, word = UnknownBlock, "block"
	}
	var choices []string
	for _, f := range block.Fields {
		value, written := body[f.Name]
		_, repeats := value.(Blocks)
		if !f.ReadOnly() && (!written || repeats) {
			choices = append(choices, f.Name)
		}
	}
	r := c.refuse(path.Child(name), problem, name, "%s has no %s %q", c.place(path), word, name)
	r.Nearest, r.misspelt = nearestName(name, choices)
	r.Obvious = suggest.Misspelling(name, r.Nearest, choices) != ""
}

func (c *checker) required(block, f *record.Field, path model.Path, body map[string]any, literal bool) {
	value, written := body[f.Name]
	switch {
	case literal && block.Form == record.Objects && !written:
		c.refuse(path, Missing, f.Name, "an object of %s needs the attribute %q, if only as null", c.place(path), f.Name)
	case f.Has(record.Required) && c.presence(f, value) == unset:
		// A provider's own arguments may come from the environment.
		if c.schema.key.Kind != record.Configuration || len(path) > 0 {
			c.refuse(path, Missing, f.Name, "%s needs the argument %q", c.place(path), f.Name)
		}
	case f.MinItems > 0 && c.presence(f, value) == unset:
		c.refuse(path, Missing, f.Name, "%s needs a %q block", c.place(path), f.Name)
	}
}

func (c *checker) field(f *record.Field, path model.Path, value any) {
	blocks, isBlocks := value.(Blocks)
	repeats := f.Nesting == record.List || f.Nesting == record.Set
	switch {
	case isBlocks && f.Form != record.Block && (f.Form != record.Objects || !repeats):
		c.refuse(path, ArgumentAsBlock, f.Name, "%q is an argument and not a block, so it needs an equals sign", f.Name)
	case !isBlocks && f.Form == record.Block && !c.plain:
		c.refuse(path, BlockAsArgument, f.Name, "%q is a block and not an argument, so it takes no equals sign", f.Name)
	case f.ReadOnly():
		if c.presence(f, value) == set {
			c.refuse(path, ReadOnly, f.Name, "%q cannot be set, because the provider decides its value", f.Name)
		}
	case isBlocks:
		for i, item := range blocks.Items {
			c.body(f, path.Child(i), item, false)
		}
		if !blocks.Open {
			c.count(f, path, len(blocks.Items))
		}
	case f.Form == record.Value:
		c.attribute(f, path, value)
	default:
		c.objects(f, path, value)
	}
}

func (c *checker) count(f *record.Field, path model.Path, count int) {
	most, word := f.MaxItems, "item"
	if f.Form == record.Block {
		word = "block"
		if f.Nesting == record.Single {
			most = 1
		}
	}
	switch {
	case most > 0 && count > most:
		c.refuse(path.Child(most), TooMany, f.Name, "%q takes at most %s", f.Name, counted(most, word))
	case count > 0 && count < f.MinItems:
		c.refuse(path[:len(path)-1], TooFew, f.Name, "%q takes at least %s", f.Name, counted(f.MinItems, word))
	}
}

func counted(count int, word string) string {
	if count == 1 {
		return "one " + word
	}
	return fmt.Sprintf("%d %ss", count, word)
}

// objects checks a value, and not Blocks, in a field that holds objects.
func (c *checker) objects(f *record.Field, path model.Path, value any) {
	list, isList := value.([]any)
	entries, isMap := value.(map[string]any)
	repeats := f.Nesting == record.List || f.Nesting == record.Set
	switch {
	case isList && (repeats || c.plain && f.Form == record.Block && f.Nesting == record.Single):
		for i, item := range list {
			c.object(f, path.Child(i), item)
		}
		// Equal items of a set become one, and a null or unknown item may not count.
		if f.Nesting != record.Set && !slices.ContainsFunc(list, func(item any) bool { return shapeOf(item) != mapping }) {
			c.count(f, path, len(list))
		}
	case isMap && f.Nesting == record.Map:
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			c.object(f, path.Child(key), entries[key])
		}
	case f.Nesting == record.Single || c.plain && repeats && shapeOf(value) == mapping:
		c.object(f, path, value)
	case repeats && !fits(value, sequence):
		c.refuse(path, WrongType, f.Name, "%q must be a list of objects", f.Name)
	case !repeats && !fits(value, mapping):
		c.refuse(path, WrongType, f.Name, "%q must be a map of objects", f.Name)
	}
}

func (c *checker) object(f *record.Field, path model.Path, value any) {
	if body, isMap := value.(map[string]any); isMap {
		c.body(f, path, body, !c.plain)
	} else if !fits(value, mapping) {
		c.refuse(path, WrongType, f.Name, "%s must be an object", item(f, path))
	}
}

// item names a field's value, or a part of it, in a message.
func item(f *record.Field, path model.Path) string {
	if path[len(path)-1] == f.Name {
		return fmt.Sprintf("%q", f.Name)
	}
	return fmt.Sprintf("each item of %q", f.Name)
}
