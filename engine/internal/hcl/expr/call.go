package expr

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// FunctionName returns a call's name without the optional namespace of the built-in functions.
func FunctionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}

func (e Env) call(x *hclsyntax.FunctionCallExpr) (*value.Value, error) {
	switch name := FunctionName(x); {
	case name == "try" && !x.ExpandFinal:
		return e.try(x.Args)
	case name == "can" && len(x.Args) == 1:
		return e.can(x.Args[0])
	case name == "convert" && len(x.Args) == 2:
		return e.convert(x.Args[0], x.Args[1])
	}
	args, err := e.all(x.Args)
	if err != nil {
		return nil, err
	}
	if x.ExpandFinal {
		last := args[len(args)-1]
		if last.Kind() == value.Unknown && last.MayBe(value.List, value.Tuple, value.Set) {
			return value.Derive(FunctionName(x)+"...", args...), nil
		}
		if !last.IsSequence() {
			return nil, errors.New("only a list can be expanded into arguments")
		}
		args = args[:len(args)-1]
		for _, item := range last.Items() {
			args = append(args, item.Under(last))
		}
	}
	return e.once(x, args, func(e Env) (*value.Value, error) { return e.Host.Call(e, x, args) })
}

func (e Env) try(candidates []hclsyntax.Expression) (*value.Value, error) {
	var faults []error
	for i, candidate := range candidates {
		v, unsure, err := e.attempt(candidate)
		switch {
		case limited(err):
			return nil, err
		case err != nil:
			faults = append(faults, err)
			continue
		case !unsure || i == len(candidates)-1:
			return v, nil
		}
		fallback, err := e.try(candidates[i+1:])
		if err != nil {
			fallback = value.Nil
		}
		return value.Pending("try", v, fallback).Under(v), nil
	}
	if len(faults) == 0 {
		return nil, errors.New("try needs at least one argument")
	}
	return nil, fmt.Errorf("no argument of try succeeds: %w", errors.Join(faults...))
}

// convert is Terraform's function, whose second argument is a type.
func (e Env) convert(argument, constraint hclsyntax.Expression) (*value.Value, error) {
	v, err := e.Eval(argument)
	if err != nil {
		return nil, err
	}
	ty, defaults, diagnostics := typeexpr.TypeConstraintWithDefaults(constraint)
	if diagnostics.HasErrors() {
		return nil, errors.New("the second argument of convert must be a type")
	}
	if err := e.Budget.Spend(v.Size()); err != nil {
		return nil, err
	}
	return v.WithDefaults(defaults).Convert(ty)
}

func (e Env) can(candidate hclsyntax.Expression) (*value.Value, error) {
	v, unsure, err := e.attempt(candidate)
	switch {
	case limited(err):
		return nil, err
	case err == nil && (unsure || v.Kind() == value.Unknown):
		return value.Pending("can", v).Typed(cty.Bool), nil
	}
	return value.Truth(err == nil), nil
}

// mayYetFail reports whether the expression that gave a value could fail once its unknowns are
// known. Reading the time or a resource's attribute cannot, so try(a.b[0].id, null) is the same as a.b[0].id.
func mayYetFail(v *value.Value) bool {
	origin, plain := v.Origin()
	return v.Kind() == value.Unknown && (!plain || origin.Kind != model.FromResource && origin.Kind != model.FromVolatile)
}

// attempt evaluates an argument of try or can, and says whether it may yet fail. That can be so though
// its shape is known, as in try([var.settings["key"]], []).
func (e Env) attempt(candidate hclsyntax.Expression) (v *value.Value, unsure bool, err error) {
	e.unsure = new(bool)
	v, err = e.Eval(candidate)
	return v, err == nil && (*e.unsure || mayYetFail(v)), err
}

// isFallible reports whether an expression picks a part of a value, or calls a function that does not catch errors.
func isFallible(expression hclsyntax.Expression) bool {
	switch x := expression.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		root := x.Traversal.RootName()
		return len(x.Traversal) > 2 || len(x.Traversal) == 2 && root != "var" && root != "local"
	case *hclsyntax.FunctionCallExpr:
		return FunctionName(x) != "can"
	case *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
		return true
	}
	return false
}
