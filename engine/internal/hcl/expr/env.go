// Package expr evaluates HCL expressions to values that keep their origins, secrets and trails.
package expr

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Scope gives meaning to the names that an expression does not bind itself.
type Scope interface {
	// Resolve returns what the start of a traversal refers to, and the steps that remain.
	Resolve(traversal hcl.Traversal) (*value.Value, hcl.Traversal, error)
}

// A Host supplies what is the same for all expressions of one evaluation.
type Host interface {
	// Call runs a function other than try, can and convert.
	Call(env Env, call *hclsyntax.FunctionCallExpr, args []*value.Value) (*value.Value, error)
	// Classify returns a value that is written under a name, with the secret that it may be.
	Classify(name string, v *value.Value) *value.Value
}

// An Env is where an expression is evaluated.
type Env struct {
	Host   Host
	Budget *Budget
	// Scope is nil where only bound names may be used.
	Scope Scope
	bound *binding
	// unsure is set, inside try and can, by an operation on an unknown that may fail once that is known.
	unsure *bool
}

type binding struct {
	name  string
	value *value.Value
	outer *binding
}

// With returns the environment with one more name.
func (e Env) With(name string, v *value.Value) Env {
	e.bound = &binding{name, v, e.bound}
	return e
}

// Bare returns the environment with no names at all.
func (e Env) Bare() Env { return Env{Host: e.Host, Budget: e.Budget} }

// Eval returns an expression's value. Its error is an *Error.
func (e Env) Eval(expression hclsyntax.Expression) (*value.Value, error) {
	err := e.Budget.enter()
	var result *value.Value
	if err == nil {
		result, err = e.eval(expression)
	}
	e.Budget.leave()
	if err == nil {
		if e.unsure != nil && mayYetFail(result) && isFallible(expression) {
			*e.unsure = true
		}
		return result, nil
	}
	if _, placed := errors.AsType[*Error](err); !placed {
		err = &Error{At: expression.Range(), Err: err}
	}
	return nil, err
}

func (e Env) eval(expression hclsyntax.Expression) (*value.Value, error) {
	switch x := expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		return value.FromCty(x.Val)
	case *hclsyntax.ScopeTraversalExpr:
		return e.reference(x.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return e.relative(x)
	case *hclsyntax.IndexExpr:
		return e.index(x)
	case *hclsyntax.SplatExpr:
		return e.splat(x)
	case *hclsyntax.AnonSymbolExpr:
		return e.lookup(splatItem), nil
	case *hclsyntax.ParenthesesExpr:
		return e.Eval(x.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return e.Eval(x.Wrapped)
	case *hclsyntax.TemplateExpr:
		return e.template(x)
	case *hclsyntax.TemplateJoinExpr:
		return e.templateLoop(x)
	case *hclsyntax.TupleConsExpr:
		return e.tuple(x)
	case *hclsyntax.ObjectConsExpr:
		return e.object(x)
	case *hclsyntax.ObjectConsKeyExpr:
		return e.objectKey(x)
	case *hclsyntax.ForExpr:
		return e.loop(x)
	case *hclsyntax.ConditionalExpr:
		return e.conditional(x)
	case *hclsyntax.BinaryOpExpr:
		return e.binary(x)
	case *hclsyntax.UnaryOpExpr:
		return e.unary(x)
	case *hclsyntax.FunctionCallExpr:
		return e.call(x)
	}
	return nil, &Limitation{Code: model.GapExpression, Reason: fmt.Sprintf("an expression of the kind %T cannot be evaluated", expression), Remedy: "report it"}
}
