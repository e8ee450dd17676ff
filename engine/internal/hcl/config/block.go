package config

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// A Block is a block with its arguments in the order of the source.
type Block struct {
	Type       string
	Labels     []string
	Attributes []*hclsyntax.Attribute
	Blocks     []*Block
	// Escapes are the nested blocks of type "_", which pass a provider arguments that have the names of
	// meta-arguments. Their content is among Attributes and Blocks.
	Escapes []*Block
	// Pulumi is the block of options in Pulumi HCL, or nil. It is not among Blocks.
	Pulumi *Block

	syntax  *hclsyntax.Block
	escaped bool
	// lengths has a bit for the length of each argument's name. It answers most questions for one that is not there.
	lengths uint64

	findReferences sync.Once
	references     []Reference
}

func newBlock(syntax *hclsyntax.Block) *Block {
	block := &Block{Type: syntax.Type, Labels: syntax.Labels, Attributes: InOrder(syntax.Body.Attributes), syntax: syntax}
	for _, attribute := range block.Attributes {
		block.lengths |= lengthBit(attribute.Name)
	}
	for _, nested := range syntax.Body.Blocks {
		if nested.Type == "_" && metaNames[syntax.Type] != nil {
			block.addEscape(newBlock(nested))
			continue
		}
		block.Blocks = append(block.Blocks, newBlock(nested))
	}
	return block
}

func lengthBit(name string) uint64 { return 1 << (len(name) % 64) }

func (b *Block) addEscape(escape *Block) {
	b.lengths |= escape.lengths
	b.Escapes = append(b.Escapes, escape)
	b.Attributes = append(b.Attributes, escape.Attributes...)
	for _, nested := range escape.Blocks {
		nested.escaped = true
		b.Blocks = append(b.Blocks, nested)
	}
}

var resourceMetaNames = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}

// metaNames are the language's own names in the blocks whose other content is for a provider or a module.
var metaNames = map[string][]string{
	"resource":    resourceMetaNames,
	"data":        resourceMetaNames,
	"ephemeral":   resourceMetaNames,
	"module":      {"count", "for_each", "providers", "depends_on", "lifecycle", "source", "version", "ignore_nested_deprecations"},
	"provider":    {"alias", "for_each", "version", "count", "depends_on", "source", "lifecycle"},
	"provisioner": {"when", "on_failure", "connection"},
}

// IsMetaArgument reports whether an argument of a built-in block is the language's own, as count is.
func (b *Block) IsMetaArgument(argument *hclsyntax.Attribute) bool {
	return slices.Contains(metaNames[b.Type], argument.Name) && b.syntax.Body.Attributes[argument.Name] == argument
}

// IsMetaBlock reports whether a block in a built-in block is the language's own, as lifecycle is.
func (b *Block) IsMetaBlock(nested *Block) bool {
	return slices.Contains(metaNames[b.Type], nested.Type) && !nested.escaped
}

// InOrder returns arguments as the source has them.
func InOrder(attributes hclsyntax.Attributes) []*hclsyntax.Attribute {
	if len(attributes) == 0 {
		return nil
	}
	ordered := slices.AppendSeq(make([]*hclsyntax.Attribute, 0, len(attributes)), maps.Values(attributes))
	slices.SortFunc(ordered, func(a, b *hclsyntax.Attribute) int {
		return cmp.Or(cmp.Compare(a.SrcRange.Start.Byte, b.SrcRange.Start.Byte), cmp.Compare(a.Name, b.Name))
	})
	return ordered
}

// Range is that of the block's header.
func (b *Block) Range() hcl.Range { return b.syntax.DefRange() }

// TypeRange is that of the block's first word.
func (b *Block) TypeRange() hcl.Range { return b.syntax.TypeRange }

// LabelRange is that of one label with its quotes, or in JSON that of the last label.
func (b *Block) LabelRange(i int) hcl.Range {
	if i < len(b.syntax.LabelRanges) {
		return b.syntax.LabelRanges[i]
	}
	return b.syntax.TypeRange
}

// FromJSON reports whether the block is written in JSON. There a provider's nested blocks look like arguments.
func (b *Block) FromJSON() bool { return InJSON(b.syntax.TypeRange) }

// Expr returns an argument's expression, or nil. The block may be nil.
func (b *Block) Expr(name string) hclsyntax.Expression {
	if b == nil || b.lengths&lengthBit(name) == 0 {
		return nil
	}
	if argument := b.syntax.Body.Attributes[name]; argument != nil {
		return argument.Expr
	}
	if len(b.Escapes) > 0 && !slices.Contains(metaNames[b.Type], name) {
		return b.Escapes[0].Expr(name)
	}
	return nil
}

// Nested returns the first nested block of a type, or nil. The block may be nil.
func (b *Block) Nested(blockType string) *Block {
	if b != nil {
		for _, nested := range b.Blocks {
			if nested.Type == blockType && (!nested.escaped || !slices.Contains(metaNames[b.Type], blockType)) {
				return nested
			}
		}
	}
	return nil
}

// Lifecycle returns the expression of a lifecycle option, or nil.
func (b *Block) Lifecycle(option string) hclsyntax.Expression {
	return b.Nested("lifecycle").Expr(option)
}

// Constant returns the text of a quoted string with no interpolation, or "".
func Constant(expression hcl.Expression) string {
	if template, is := expression.(*hclsyntax.TemplateExpr); is && template.IsStringLiteral() {
		if v := template.Parts[0].(*hclsyntax.LiteralValueExpr).Val; v.Type() == cty.String {
			return v.AsString()
		}
	}
	return ""
}

// LiteralText returns a plain string, number or bool as the string that it converts to.
func LiteralText(expression hcl.Expression) (string, bool) {
	if template, is := expression.(*hclsyntax.TemplateExpr); is {
		return Constant(template), template.IsStringLiteral()
	}
	literal, is := expression.(*hclsyntax.LiteralValueExpr)
	if !is || literal.Val.IsNull() {
		return "", false
	}
	text, err := convert.Convert(literal.Val, cty.String)
	if err != nil {
		return "", false
	}
	return text.AsString(), true
}

// Unquoted returns the reference or keyword in a string, which is how JSON and old configurations write
// those. It returns any other expression as it is.
func Unquoted(expression hclsyntax.Expression) hclsyntax.Expression {
	if key, isKey := expression.(*hclsyntax.ObjectConsKeyExpr); isKey {
		expression = key.Wrapped
	}
	text := Constant(expression)
	if text == "" {
		return expression
	}
	at := expression.Range()
	traversal, diagnostics := hclsyntax.ParseTraversalAbs([]byte(text), at.Filename, insideQuotes(at))
	if diagnostics.HasErrors() {
		return expression
	}
	return &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: at}
}

func insideQuotes(at hcl.Range) hcl.Pos {
	return hcl.Pos{Line: at.Start.Line, Column: at.Start.Column + 1, Byte: at.Start.Byte + 1}
}

// IsTrue reports whether an expression is the constant true.
func IsTrue(expression hcl.Expression) bool {
	literal, is := expression.(*hclsyntax.LiteralValueExpr)
	return is && literal.Val.RawEquals(cty.True) || Constant(expression) == "true"
}
