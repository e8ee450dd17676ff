package expr

import (
	"cmp"
	"errors"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// conditional evaluates both branches, as HCL does: the one not taken adds its type and its marks.
func (e Env) conditional(x *hclsyntax.ConditionalExpr) (*value.Value, error) {
	condition, err := e.as(x.Condition, cty.Bool)
	if err != nil {
		return nil, err
	}
	taken, other := x.TrueResult, x.FalseResult
	if !condition.Known() {
		return e.eitherBranch(condition, taken, other)
	}
	if !condition.IsTrue() {
		taken, other = other, taken
	}
	result, err := e.Eval(taken)
	if err != nil {
		return nil, err
	}
	if unused, err := e.Eval(other); err == nil {
		result, err = e.unify(result, unused)
		if err != nil {
			return nil, err
		}
		result = result.DecidedBy(unused)
	}
	return result.DecidedBy(condition), nil
}

func (e Env) unify(result, unused *value.Value) (*value.Value, error) {
	if unused.Kind() == value.Null && unused.Type() == cty.DynamicPseudoType {
		return result, nil
	}
	if _, err := e.commonType(result, unused); err != nil {
		return nil, err
	}
	if result.Opaque() {
		return result, nil
	}
	return result.LikeBoth(unused), nil
}

func (e Env) commonType(a, b *value.Value) (cty.Type, error) {
	if err := e.Budget.Spend(a.Size() + b.Size()); err != nil {
		return cty.NilType, err
	}
	return value.CommonType(a, b)
}

// eitherBranch overlooks a branch that fails, as HCL does while the condition is unknown.
func (e Env) eitherBranch(condition *value.Value, first, second hclsyntax.Expression) (*value.Value, error) {
	branches := []*value.Value{value.Nil, value.Nil}
	failed := false
	for i, branch := range []hclsyntax.Expression{first, second} {
		v, err := e.Eval(branch)
		switch {
		case limited(err):
			return nil, err
		case err != nil:
			failed = true
		default:
			branches[i] = v
		}
	}
	result := value.Pending("?", condition, branches[0], branches[1]).Revealing(branches...).DecidedBy(condition)
	if failed {
		return result, nil
	}
	ty, err := e.commonType(branches[0], branches[1])
	if err != nil {
		return nil, err
	}
	return result.Typed(ty), nil
}

func (e Env) binary(x *hclsyntax.BinaryOpExpr) (*value.Value, error) {
	switch x.Op {
	case hclsyntax.OpLogicalAnd:
		return e.logical(x, false)
	case hclsyntax.OpLogicalOr:
		return e.logical(x, true)
	case hclsyntax.OpEqual, hclsyntax.OpNotEqual:
		operands, err := e.all([]hclsyntax.Expression{x.LHS, x.RHS})
		if err != nil {
			return nil, err
		}
		equal := value.Equal(operands[0], operands[1])
		if x.Op == hclsyntax.OpNotEqual {
			equal = not(equal)
		}
		return equal, e.Budget.Spend(min(operands[0].Size(), operands[1].Size()))
	}
	return e.arithmetic(x.Op, x.LHS, x.RHS)
}

// logical is && or ||. An operand that is decisive settles it, whatever is wrong with the other.
func (e Env) logical(x *hclsyntax.BinaryOpExpr, decisive bool) (*value.Value, error) {
	left, leftErr := e.as(x.LHS, cty.Bool)
	right, rightErr := e.as(x.RHS, cty.Bool)
	left, right = cmp.Or(left, value.Nil), cmp.Or(right, value.Nil)
	result := value.Truth(!decisive)
	switch {
	case left.Kind() == value.Bool && left.IsTrue() == decisive, right.Kind() == value.Bool && right.IsTrue() == decisive:
		result = value.Truth(decisive)
	case leftErr != nil:
		return nil, leftErr
	case rightErr != nil && (left.Known() || limited(rightErr)):
		return nil, rightErr
	case !left.Known() || !right.Known():
		result = value.Pending(operatorName(x.Op), left, right).Typed(cty.Bool)
	}
	return result.DecidedBy(left, right), nil
}

func (e Env) unary(x *hclsyntax.UnaryOpExpr) (*value.Value, error) {
	if x.Op != hclsyntax.OpLogicalNot {
		return e.arithmetic(x.Op, x.Val)
	}
	operand, err := e.as(x.Val, cty.Bool)
	if err != nil {
		return nil, err
	}
	return not(operand), nil
}

func not(v *value.Value) *value.Value {
	if !v.Known() {
		return value.Pending("!", v).Typed(cty.Bool).DecidedBy(v)
	}
	return value.Truth(!v.IsTrue()).DecidedBy(v)
}

func (e Env) arithmetic(op *hclsyntax.Operation, expressions ...hclsyntax.Expression) (*value.Value, error) {
	operands, numbers, known := make([]*value.Value, len(expressions)), make([]cty.Value, len(expressions)), true
	for i, expression := range expressions {
		operand, err := e.as(expression, cty.Number)
		if err != nil {
			return nil, err
		}
		operands[i], numbers[i] = operand, operand.Cty()
		known = known && operand.Known()
	}
	if !known {
		return value.Pending(operatorName(op), operands...).Typed(op.Type).DecidedBy(operands...), nil
	}
	number, err := op.Impl.Call(numbers)
	if err != nil {
		return nil, errors.New("the operation has no result, as when zero is divided by zero")
	}
	result, err := value.FromCty(number)
	if err != nil {
		return nil, err
	}
	return result.ComputedFrom(operands...).DecidedBy(operands...), nil
}

// operatorName only has to differ between operators.
func operatorName(op *hclsyntax.Operation) string { return op.Impl.Description() }
