package learn

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// A call takes time in proportion to the size of its type, so fewer blocks of a large type are asked about.
const (
	// fieldBudget bounds a type's fields times the blocks that are asked about.
	fieldBudget = 20000
	// junkLength is above most limits on a length.
	junkLength = 2100
	// junkNumber is above most limits on a number, and fits 32 bits.
	junkNumber = 1987650000
)

// learn adds to a type what the provider's validation reveals, for its shallowest blocks first. With
// persist it goes on to the other blocks after a crash, which it still returns.
func (p *Provider) learn(ctx context.Context, key record.Key, root *record.Field, persist bool) error {
	var crash error
	queue := [][]*record.Field{{root}}
	for left := fieldBudget / size(root); left > 0 && len(queue) > 0; left-- {
		b := p.newBlock(ctx, key, queue[0])
		queue = queue[1:]
		hasFields := func(f *record.Field) bool { return f.Form != record.Value }
		for _, f := range b.settable {
			if hasFields(f) {
				queue = append(queue, append(slices.Clone(b.chain), f))
			}
		}
		b.learnLimits(b.learnRelations())
		if persist && tfplugin.Crashed(b.err) && slices.ContainsFunc(b.settable, hasFields) {
			// Some validators do not expect a nested block to lack its required arguments.
			b.err, b.settable = nil, slices.DeleteFunc(b.settable, hasFields)
			b.learnLimits(b.learnRelations())
		}
		if b.err == nil {
			continue
		}
		err := fmt.Errorf("validating %s %v: %w", key, b.path, b.err)
		if !persist || !tfplugin.Crashed(err) {
			return err
		}
		crash = err
	}
	return crash
}

func (p *Provider) newBlock(ctx context.Context, key record.Key, chain []*record.Field) *block {
	b := &block{ctx: ctx, provider: p, key: key, chain: chain, Field: chain[len(chain)-1]}
	b.settable = slices.DeleteFunc(slices.Clone(b.Fields), (*record.Field).ReadOnly)
	for _, ancestor := range chain[1:] {
		b.path = append(b.path, ancestor.Name)
	}
	return b
}

func size(f *record.Field) int {
	total := 1
	for _, child := range f.Fields {
		total += size(child)
	}
	return total
}

// A block is the part of a type whose own fields are being asked about.
type block struct {
	*record.Field
	ctx      context.Context
	provider *Provider
	key      record.Key
	// chain leads from the type to the block, and path has its names.
	chain    []*record.Field
	path     []string
	settable []*record.Field
	// err is the first call that failed. No call is made after it.
	err error
}

// An answer has the provider's messages by the name of their field. Under "" are those whose field is not clear.
type answer map[string][]string

// ask validates a configuration with nothing but the block and the given values in it.
func (b *block) ask(values map[string]cty.Value) answer {
	if b.err != nil {
		return nil
	}
	config := b.Object(values)
	for i := len(b.chain) - 1; i > 0; i-- {
		config = b.chain[i-1].Object(map[string]cty.Value{b.chain[i].Name: b.chain[i].Holding(config)})
	}
	var diagnostics tfplugin.Diagnostics
	diagnostics, b.err = b.provider.Validate(b.ctx, b.key, b.chain[0], config)
	found := answer{}
	for _, d := range diagnostics {
		text := setElement.ReplaceAllString(strings.ReplaceAll(d.String(), padding, ""), "[0]")
		if name, ours := b.owner(d.Path, text); ours {
			found[name] = append(found[name], text)
		}
	}
	return found
}

var (
	padding    = strings.Repeat("q", junkLength)
	junkMarker = regexp.MustCompile(`(?:zq~|198765)(\d{4})`)
	// setElement is how the plugin framework spells a step into a set: with the junk of all its fields.
	setElement = regexp.MustCompile(`\[Value\(.*?\)\]`)
	word       = regexp.MustCompile(`[\w.]+`)
	// nestedKey is how SDKv2 spells a field of a nested block.
	nestedKey = regexp.MustCompile(`(?:\w+\.\d+\.)+\w+`)
)

// owner returns the field that a message is about, and whether it is about this block at all.
func (b *block) owner(path []string, text string) (string, bool) {
	depth := len(b.path)
	// SDKv2's paths into a nested block share their memory, so that one may end in another field's name.
	if name, named := b.namedIn(text); named && depth > 0 {
		return name, true
	}
	shared := min(depth, len(path))
	switch {
	case !slices.Equal(path[:shared], b.path[:shared]) || len(path) > depth+1:
		return "", false
	case len(path) > depth:
		return path[depth], true
	}
	// SDKv2 ends a path at a set, but its messages have the value or the key.
	if name, named := b.namedIn(text); named {
		return name, true
	}
	for _, key := range word.FindAllString(text, -1) {
		if name, isField := b.sibling(key); isField {
			return name, true
		}
	}
	return "", true
}

// namedIn returns the field whose junk a message quotes, or else the one whose key comes first in it.
func (b *block) namedIn(text string) (string, bool) {
	if marker := junkMarker.FindStringSubmatch(text); marker != nil {
		if i, _ := strconv.Atoi(marker[1]); i < len(b.Fields) {
			return b.Fields[i].Name, true
		}
	}
	return b.sibling(nestedKey.FindString(text))
}

var index = regexp.MustCompile(`\[[^\]]*\]|\.\d+\b`)

// sibling returns the field of this block that a path in a message leads to, such as a.0.b or a[0].c.<.b.
func (b *block) sibling(path string) (string, bool) {
	var names []string
	for name := range strings.SplitSeq(index.ReplaceAllString(path, ""), ".") {
		if name == "<" && len(names) > 0 {
			names = names[:len(names)-1]
		} else {
			names = append(names, name)
		}
	}
	depth := len(b.path)
	if len(names) != depth+1 || !slices.Equal(names[:depth], b.path) {
		return "", false
	}
	return names[depth], b.Child(names[depth]) != nil
}

// junk returns wrong values for fields, each marked with its field's position. Numbers take the given sign.
func (b *block) junk(fields []*record.Field, sign int) map[string]cty.Value {
	values := map[string]cty.Value{}
	for _, f := range fields {
		position := slices.Index(b.Fields, f)
		switch of := primitive(f); {
		case f.Form != record.Value:
			values[f.Name] = f.Holding(f.Object(nil))
		case of == cty.String:
			values[f.Name] = holding(f, cty.StringVal(fmt.Sprintf("zq~%04d%s", position, padding)))
		case of == cty.Number:
			values[f.Name] = holding(f, cty.NumberIntVal(int64(sign*(junkNumber+position))))
		case of == cty.Bool:
			values[f.Name] = holding(f, cty.True)
		case f.Type().Equals(cty.Map(cty.String)):
			values[f.Name] = cty.MapVal(map[string]cty.Value{"key": cty.StringVal("value")})
		}
	}
	return values
}

// primitive returns the type of a field, or of the elements of a list or set.
func primitive(f *record.Field) cty.Type {
	switch of := f.Type(); {
	case of.IsPrimitiveType():
		return of
	case (of.IsListType() || of.IsSetType()) && of.ElementType().IsPrimitiveType():
		return of.ElementType()
	}
	return cty.NilType
}

// holding returns the value of a field that is a primitive, or a list or set of them.
func holding(f *record.Field, elements ...cty.Value) cty.Value {
	switch {
	case f.Type().IsListType():
		return cty.ListVal(elements)
	case f.Type().IsSetType():
		return cty.SetVal(elements)
	}
	return elements[0]
}
