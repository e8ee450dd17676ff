// Package funcs holds OpenTofu's built-in functions.
//
// Those that rearrange collections work on value.Value, so that each element keeps what is known
// about it. The rest compute a new value from known arguments, and are cty functions.
package funcs

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
	"github.com/iac-advisor/iac-advisor/internal/words"
)

// A Library runs functions for one evaluation.
type Library struct {
	Files  Files
	Loader *config.Loader

	templates     map[string]*parsedTemplate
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

// An Undefined is the error of a call to a function that the library lacks.
type Undefined struct{ Name string }

func (u *Undefined) Error() string { return fmt.Sprintf("there is no function %q", u.Name) }

// Nearest returns the function that was probably meant, or "".
func (u *Undefined) Nearest() string { return suggest.Nearest(u.Name, functionNames()) }

// Misspelt returns the name if Nearest is its one obvious correction, and otherwise "".
func (u *Undefined) Misspelt() string {
	return suggest.Misspelling(u.Name, u.Nearest(), functionNames())
}

// A Withheld is an error whose cause may quote a path or a template that is a secret.
type Withheld struct{ cause error }

func (w *Withheld) Error() string {
	if errors.Is(w.cause, fs.ErrNotExist) {
		return "the file does not exist; its name is a secret, so it is not shown"
	}
	return errArguments.Error()
}

func (w *Withheld) Unwrap() error { return w.cause }

// withhold hides the cause of an error if one of some arguments is a secret. A limitation quotes none.
func withhold(err error, args ...*value.Value) error {
	if expr.LimitationOf(err) != nil || !slices.ContainsFunc(args, HoldsSecret) {
		return err
	}
	return &Withheld{err}
}

func functionNames() []string { return append(slices.Collect(maps.Keys(builtins())), "try", "can") }

// Call runs a function.
func (l *Library) Call(env expr.Env, name string, args []*value.Value) (*value.Value, error) {
	f, defined := builtins()[name]
	switch {
	case name == "can":
		return nil, fmt.Errorf("can takes one argument, not %d", len(args))
	case !defined:
		return nil, &Undefined{name}
	case len(args) < f.least || len(args) > f.most:
		return nil, fmt.Errorf("%s takes %s, not %d", name, f.arity(), len(args))
	}
	result, err := call{l, env, name, args}.run(f)
	if err == nil {
		return result, nil
	}
	if _, placed := errors.AsType[*expr.Error](err); placed {
		return nil, err
	}
	return nil, fmt.Errorf("%s: %w", name, err)
}

func (c call) run(f builtin) (*value.Value, error) {
	signature := signatures[c.name]
	if err := signature.check(c.args); err != nil {
		return nil, err
	}
	result, err := f.run(c)
	if err != nil {
		return nil, err
	}
	if signature.returns != cty.NilType {
		result = result.Typed(signature.returns)
	}
	return result, errors.Join(expr.Fits(result.Size()), c.env.Budget.Spend(len(result.Items())))
}

func (f builtin) arity() string {
	switch f.most {
	case f.least:
		return words.Count(f.least, "argument")
	case many:
		return "at least " + words.Count(f.least, "argument")
	}
	return fmt.Sprintf("%d or %d arguments", f.least, f.most)
}
