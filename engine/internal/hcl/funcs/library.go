// Package funcs holds OpenTofu's built-in functions.
//
// Those that rearrange collections work on value.Value, so that each element keeps what is known
// about it. The rest compute a new value from known arguments, and are cty functions.
package funcs

import (
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// A Library runs functions for one evaluation.
type Library struct {
	Files  Files
	Loader *config.Loader

	templates     map[string]hclsyntax.Expression
	templateDepth int
}

// A call is one use of a function.
type call struct {
	library *Library
	env     expr.Env
	name    string
	args    []*value.Value
}

// pending is the call's result when it cannot be known.
func (c call) pending() (*value.Value, error) { return value.Derive(c.name, c.args...), nil }

// many is the most arguments of a function that takes any number.
const many = 1 << 30

type builtin struct {
	least, most int
	run         func(c call) (*value.Value, error)
}

var builtins = sync.OnceValue(func() map[string]builtin {
	all := map[string]builtin{}
	for _, group := range []map[string]builtin{
		sequenceFunctions(), mappingFunctions(), choiceFunctions(), typeFunctions(), fileFunctions(), templateFunctions(),
		numberFunctions(), textFunctions(), encodingFunctions(), cryptoFunctions(), networkFunctions(), searchFunctions(),
	} {
		maps.Copy(all, group)
	}
	return all
})

// ErrUndefined is the error of a call to a function that the library lacks.
var ErrUndefined = errors.New("there is no such function")

// Call runs a function.
func (l *Library) Call(env expr.Env, name string, args []*value.Value) (*value.Value, error) {
	f, defined := builtins()[name]
	switch {
	case !defined:
		return nil, ErrUndefined
	case len(args) < f.least || len(args) > f.most:
		return nil, fmt.Errorf("%s does not take %d arguments", name, len(args))
	}
	result, err := f.run(call{l, env, name, args})
	if err == nil {
		err = errors.Join(expr.Fits(result.Size()), env.Budget.Spend(len(result.Items())))
	}
	if err == nil {
		return result, nil
	}
	if _, placed := errors.AsType[*expr.Error](err); placed {
		return nil, err
	}
	return nil, fmt.Errorf("%s: %w", name, err)
}
