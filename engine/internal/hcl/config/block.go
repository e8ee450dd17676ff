package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A Block is a block with its arguments in the order of the source.
type Block struct {
	Type       string
	Labels     []string
	Attributes []*hclsyntax.Attribute
	Blocks     []*Block

	syntax *hclsyntax.Block
}

func newBlock(syntax *hclsyntax.Block) *Block {
	block := &Block{Type: syntax.Type, Labels: syntax.Labels, Attributes: InOrder(syntax.Body.Attributes), syntax: syntax}
	for _, nested := range syntax.Body.Blocks {
		block.Blocks = append(block.Blocks, newBlock(nested))
	}
	return block
}

// InOrder returns arguments as the source has them.
func InOrder(attributes hclsyntax.Attributes) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(attributes), func(a, b *hclsyntax.Attribute) int {
		return cmp.Or(cmp.Compare(a.SrcRange.Start.Byte, b.SrcRange.Start.Byte), cmp.Compare(a.Name, b.Name))
	})
}

// Range is that of the block's header.
func (b *Block) Range() hcl.Range { return b.syntax.DefRange() }

// Expr returns an argument's expression, or nil. The block may be nil.
func (b *Block) Expr(name string) hclsyntax.Expression {
	if b == nil || b.syntax.Body.Attributes[name] == nil {
		return nil
	}
	return b.syntax.Body.Attributes[name].Expr
}

// Nested returns the first nested block of a type, or nil. The block may be nil.
func (b *Block) Nested(blockType string) *Block {
	if b != nil {
		for _, nested := range b.Blocks {
			if nested.Type == blockType {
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

// IsTrue reports whether an expression is the constant true.
func IsTrue(expression hcl.Expression) bool {
	literal, is := expression.(*hclsyntax.LiteralValueExpr)
	return is && literal.Val.RawEquals(cty.True) || Constant(expression) == "true"
}

// A Variable is a variable block.
type Variable struct {
	*Block
	Name     string
	Type     cty.Type
	Defaults *typeexpr.Defaults

	Sensitive, Ephemeral, NotNullable bool
}

func newVariable(block *Block) *Variable {
	v := &Variable{
		Block: block, Name: block.Labels[0], Type: cty.DynamicPseudoType,
		Sensitive: IsTrue(block.Expr("sensitive")), Ephemeral: IsTrue(block.Expr("ephemeral")),
		NotNullable: block.Expr("nullable") != nil && !IsTrue(block.Expr("nullable")),
	}
	constraint := block.Expr("type")
	if constraint == nil {
		return v
	}
	// Bare list and map, and the quoted forms, are left over from before type constraints.
	switch cmp.Or(hcl.ExprAsKeyword(constraint), Constant(constraint)) {
	case "string":
		v.Type = cty.String
	case "list":
		v.Type = cty.List(cty.DynamicPseudoType)
	case "map":
		v.Type = cty.Map(cty.DynamicPseudoType)
	default:
		if ty, defaults, diagnostics := typeexpr.TypeConstraintWithDefaults(constraint); !diagnostics.HasErrors() {
			v.Type, v.Defaults = ty, defaults
		}
	}
	return v
}
