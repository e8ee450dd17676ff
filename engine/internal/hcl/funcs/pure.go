package funcs

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

var errArguments = errors.New("it does not accept these arguments")

// A guard estimates the size of a result from converted arguments, before it is built.
type guard func(args []*value.Value) int

// pure adapts a cty function. Its result is unknown unless all of its arguments are known.
func pure(f function.Function, guards ...guard) builtin {
	params, rest := f.Params(), f.VarParam()
	b := builtin{least: len(params), most: len(params)}
	if rest != nil {
		b.most = many
	}
	returns := sync.OnceValue(func() cty.Type { return returnType(f) })
	b.run = func(c call) (*value.Value, error) {
		args := make([]*value.Value, len(c.args))
		for i, arg := range c.args {
			param := rest
			if i < len(params) {
				param = &params[i]
			}
			if arg.Kind() == value.Null && !param.AllowNull {
				return nil, fmt.Errorf("argument %d is null", i+1)
			}
			var err error
			args[i], err = arg.Convert(param.Type)
			if err != nil {
				return nil, fmt.Errorf("argument %d: %w", i+1, err)
			}
		}
		if slices.ContainsFunc(args, func(arg *value.Value) bool { return !arg.Known() }) {
			return value.Derive(c.name, c.args...).Typed(returns()), nil
		}
		return c.compute(f, args, guards)
	}
	return b
}

// returnType is dynamic for a function whose result's type depends on its arguments.
func returnType(f function.Function) cty.Type {
	var types []cty.Type
	for _, param := range f.Params() {
		types = append(types, param.Type)
	}
	ty, err := f.ReturnType(types)
	if err != nil || ty.HasDynamicTypes() {
		return cty.DynamicPseudoType
	}
	return ty
}

var quoted = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s):? ?("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|` + "`.*`)")
})

// withoutValues keeps what an error of cty's says, less the arguments that it quotes, which could be secrets.
func withoutValues(err error, args []*value.Value) error {
	_, crashed := errors.AsType[function.PanicError](err)
	message, _, _ := strings.Cut(quoted().ReplaceAllString(err.Error(), ""), "\n")
	shown := func(arg *value.Value) bool { return len(arg.Str()) > 3 && strings.Contains(message, arg.Str()) }
	if crashed || slices.ContainsFunc(args, HoldsSecret) || slices.ContainsFunc(args, shown) {
		return errArguments
	}
	return errors.New(message)
}

// HoldsSecret reports whether no message may quote a value.
func HoldsSecret(v *value.Value) bool {
	return v.Holds(value.Sensitive|value.Ephemeral) || v.HoldsSecrets()
}

func (c call) compute(f function.Function, args []*value.Value, guards []guard) (*value.Value, error) {
	converted, size := make([]cty.Value, len(args)), 0
	for _, arg := range args {
		size += arg.Size()
	}
	if err := errors.Join(expr.Fits(size/2), c.env.Budget.Spend(size)); err != nil {
		return nil, err
	}
	for _, estimate := range guards {
		if err := expr.Fits(estimate(args)); err != nil {
			return nil, err
		}
	}
	for i, arg := range args {
		converted[i] = arg.Cty()
	}
	computed, err := f.Call(converted)
	if err != nil {
		return nil, withoutValues(err, args)
	}
	result, err := value.FromCty(computed)
	if err != nil {
		return nil, err
	}
	result = result.ComputedFrom(args...)
	if result.Kind() == value.Bool || result.Kind() == value.Number {
		return result.Summarizing(args...), nil
	}
	return result.Revealing(args...), c.env.Budget.Build(result.Size())
}

// opaque marks a function whose result does not give a secret argument away.
func opaque(b builtin) builtin {
	run := b.run
	b.run = func(c call) (*value.Value, error) {
		result, err := run(c)
		if err != nil {
			return nil, err
		}
		return result.Untainted(), nil
	}
	return b
}

// define makes a cty function that returns one type.
func define(returns cty.Type, params []cty.Type, run func(args []cty.Value) (cty.Value, error)) function.Function {
	spec := &function.Spec{
		Type: function.StaticReturnType(returns),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return run(args) },
	}
	for _, ty := range params {
		spec.Params = append(spec.Params, function.Parameter{Type: ty})
	}
	return function.New(spec)
}

// onText makes a function from so many strings to a string.
func onText(count int, run func(args []string) (string, error), guards ...guard) builtin {
	return pure(define(cty.String, slices.Repeat([]cty.Type{cty.String}, count), func(args []cty.Value) (cty.Value, error) {
		texts := make([]string, len(args))
		for i, arg := range args {
			texts[i] = arg.AsString()
		}
		text, err := run(texts)
		return cty.StringVal(text), err
	}), guards...)
}

func mapText(run func(string) string) builtin {
	return onText(1, func(args []string) (string, error) { return run(args[0]), nil })
}

func testText(run func(a, b string) bool) builtin {
	return opaque(pure(define(cty.Bool, []cty.Type{cty.String, cty.String}, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(run(args[0].AsString(), args[1].AsString())), nil
	})))
}
