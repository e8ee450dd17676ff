package config

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
)

// A Variable is a variable block.
type Variable struct {
	*Block
	Name     string
	Type     cty.Type
	Defaults *typeexpr.Defaults

	Sensitive, Ephemeral, NotNullable bool
	// Const says that the value is known before any plan, so that a module's source may use it.
	Const bool
}

func newVariable(block *Block) *Variable {
	v := &Variable{
		Block: block, Name: block.Labels[0],
		Sensitive: IsTrue(block.Expr("sensitive")), Ephemeral: IsTrue(block.Expr("ephemeral")), Const: IsTrue(block.Expr("const")),
		NotNullable: block.Expr("nullable") != nil && !IsTrue(block.Expr("nullable")),
	}
	v.Type, v.Defaults, _ = TypeConstraint(block.Expr("type"))
	return v
}

// TypeConstraint reads a type and the defaults of its optional attributes. For an expression that is nil
// or no type, it returns the type that takes anything, and false.
func TypeConstraint(expression hcl.Expression) (cty.Type, *typeexpr.Defaults, bool) {
	if expression == nil {
		return cty.DynamicPseudoType, nil, false
	}
	// Bare list and map, and the quoted forms, are left over from before type constraints.
	switch cmp.Or(hcl.ExprAsKeyword(expression), Constant(expression)) {
	case "string":
		return cty.String, nil, true
	case "list":
		return cty.List(cty.DynamicPseudoType), nil, true
	case "map":
		return cty.Map(cty.DynamicPseudoType), nil, true
	}
	ty, defaults, diagnostics := typeexpr.TypeConstraintWithDefaults(expression)
	if diagnostics.HasErrors() {
		return cty.DynamicPseudoType, nil, false
	}
	return ty, defaults, true
}
