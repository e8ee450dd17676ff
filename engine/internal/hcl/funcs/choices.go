package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

var errAllEmpty = errors.New("all of the arguments are null or empty")

func choiceFunctions() map[string]builtin {
	return map[string]builtin{
		"alltrue":      {1, 1, quantifier(false)},
		"anytrue":      {1, 1, quantifier(true)},
		"coalesce":     {1, many, coalesce},
		"coalescelist": {1, many, coalesceList},
		"compact":      {1, 1, compact},
		"distinct":     {1, 1, distinct},
	}
}

// quantifier makes alltrue or anytrue. One element that is decisive settles the result.
func quantifier(decisive bool) func(call) (*value.Value, error) {
	return func(c call) (*value.Value, error) {
		list, err := listOf(c.args[0], cty.Bool)
		switch {
		case err != nil:
			return nil, err
		case slices.ContainsFunc(list.Items(), func(item *value.Value) bool { return item.Known() && item.IsTrue() == decisive }):
			return value.Truth(decisive).Summarizing(list), nil
		case !list.Known():
			return value.Pending(c.name, list).Summarizing(list), nil
		}
		return value.Truth(!decisive).Summarizing(list), nil
	}
}

func listOf(v *value.Value, element cty.Type) (*value.Value, error) {
	if v.Kind() == value.Null {
		return nil, errNull
	}
	return v.Convert(cty.List(element))
}

func isBlank(v *value.Value) bool {
	return v.Kind() == value.Null || v.Kind() == value.String && v.Str() == ""
}

func coalesce(c call) (*value.Value, error) {
	args, err := value.Unify(c.args)
	if err != nil {
		return nil, err
	}
	args = slices.DeleteFunc(slices.Clone(args), isBlank)
	switch {
	case len(args) == 0:
		return nil, errAllEmpty
	case isUnknown(args[0]) && len(args) > 1 && !args[0].CertainlyNotEmpty():
		return value.Derive(c.name, args...).Summarizing(c.args...), nil
	}
	return args[0].Summarizing(c.args...), nil
}

func coalesceList(c call) (*value.Value, error) {
	for i, arg := range c.args {
		switch {
		case isUnknown(arg):
			return value.Derive(c.name, c.args[i:]...), nil
		case arg.Kind() != value.Null && !isList(arg):
			return nil, errNotList
		case len(arg.Items()) > 0:
			return arg.Summarizing(c.args...), nil
		}
	}
	return nil, errAllEmpty
}

func compact(c call) (*value.Value, error) {
	list, err := listOf(c.args[0], cty.String)
	if err != nil {
		return nil, err
	}
	if isUnknown(list) || slices.ContainsFunc(list.Items(), func(item *value.Value) bool {
		return isUnknown(item) && !item.CertainlyNotEmpty()
	}) {
		return c.pending()
	}
	return ordered(list.Summarizing(list), slices.DeleteFunc(slices.Clone(list.Items()), isBlank))
}

// distinct goes by digest, since cty's compares every pair.
func distinct(c call) (*value.Value, error) {
	list, err := listOf(c.args[0], cty.DynamicPseudoType)
	if err != nil {
		return nil, err
	}
	if isUnknown(list) || !list.Known() && len(list.Items()) > 1 {
		return c.pending()
	}
	seen := make(map[string]bool, len(list.Items()))
	items := slices.DeleteFunc(slices.Clone(list.Items()), func(item *value.Value) bool {
		digest := item.Identity().Expression
		repeated := seen[digest]
		seen[digest] = true
		return repeated
	})
	if err := c.env.Budget.Spend(list.Size()); err != nil {
		return nil, err
	}
	return ordered(list.Summarizing(list), items)
}
