package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

var (
	errNull        = errors.New("an argument is null")
	errNotList     = errors.New("a list is required")
	errOutOfBounds = errors.New("the index is out of range")
)

func sequenceFunctions() map[string]builtin {
	return map[string]builtin{
		"concat":     {1, many, concat},
		"element":    {2, 2, element},
		"flatten":    {1, 1, flatten},
		"length":     {1, 1, length},
		"one":        {1, 1, one},
		"reverse":    {1, 1, reverse},
		"setproduct": {2, many, setProduct},
		"slice":      {3, 3, slice},
	}
}

func isList(v *value.Value) bool { return v.Kind() == value.List || v.Kind() == value.Tuple }

func isUnknown(v *value.Value) bool { return v.Kind() == value.Unknown }

// ordered returns a sequence that is a tuple if like is one, and otherwise a list.
func ordered(like *value.Value, items []*value.Value) (*value.Value, error) {
	result := value.Sequence(value.Tuple, items).Under(like)
	if like.Kind() == value.Tuple {
		return result, nil
	}
	if len(items) == 0 {
		return result.Convert(cty.List(like.Type().ElementType()))
	}
	return value.Sequence(value.List, items).Under(like), nil
}

func concat(c call) (*value.Value, error) {
	count, lists := 0, true
	for _, arg := range c.args {
		if isUnknown(arg) {
			return c.pending()
		}
		if !isList(arg) {
			return nil, errNotList
		}
		count += len(arg.Items())
		lists = lists && arg.Kind() == value.List
	}
	if err := expr.Fits(count); err != nil {
		return nil, err
	}
	items := make([]*value.Value, 0, count)
	for _, arg := range c.args {
		for _, item := range arg.Items() {
			items = append(items, item.Taint(arg.Secrets()...))
		}
	}
	if lists {
		if unified, err := value.Unify(items); err == nil {
			result, err := ordered(c.args[0].Untainted(), unified)
			if err != nil {
				return nil, err
			}
			return result.DecidedBy(c.args...), nil
		}
	}
	return value.Sequence(value.Tuple, items).DecidedBy(c.args...), nil
}

func element(c call) (*value.Value, error) {
	list, index := c.args[0], c.args[1]
	if isUnknown(list) || isUnknown(index) && isList(list) {
		item, err := list.Index(index)
		if err != nil {
			return nil, err
		}
		return value.Pending(c.name, list, index).Under(item), nil
	}
	i, err := index.AsInt()
	switch count := len(list.Items()); {
	case err != nil:
		return nil, err
	case !isList(list):
		return nil, errNotList
	case count == 0:
		return nil, errors.New("the list is empty")
	default:
		return list.Items()[(i%count+count)%count].Under(list).DecidedBy(index), nil
	}
}

func flatten(c call) (*value.Value, error) {
	if !isUnknown(c.args[0]) && !c.args[0].IsSequence() {
		return nil, errNotList
	}
	var items, containers []*value.Value
	var add func(v *value.Value) bool
	add = func(v *value.Value) bool {
		if !v.IsSequence() {
			items = append(items, v)
			return !isUnknown(v) || v.Type().IsPrimitiveType()
		}
		containers = append(containers, v)
		return !slices.ContainsFunc(v.Items(), func(item *value.Value) bool { return !add(item) })
	}
	if !add(c.args[0]) {
		return c.pending()
	}
	return value.Sequence(value.Tuple, items).Under(containers...), nil
}

func length(c call) (*value.Value, error) {
	switch arg := c.args[0]; {
	case arg.Opaque() || arg.UnorderedSet():
		return value.Pending(c.name, arg).DecidedBy(arg), nil
	case arg.Kind() == value.String:
		return c.compute(stdlib.StrlenFunc, c.args, nil)
	case arg.IsSequence() || arg.IsMapping():
		return value.Int(len(arg.Items())).DecidedBy(arg), nil
	}
	return nil, errors.New("a string or a collection is required")
}

func one(c call) (*value.Value, error) {
	switch list := c.args[0]; {
	case isUnknown(list) || list.UnorderedSet():
		return c.pending()
	case !list.IsSequence() || len(list.Items()) > 1:
		return nil, errors.New("a sequence of at most one element is required")
	case len(list.Items()) == 0:
		return value.Nil.DecidedBy(list), nil
	default:
		return list.Items()[0].Under(list).Summarizing(list), nil
	}
}

func reverse(c call) (*value.Value, error) {
	list := c.args[0]
	if isUnknown(list) || list.UnorderedSet() {
		return c.pending()
	}
	if !list.IsSequence() {
		return nil, errNotList
	}
	items := slices.Clone(list.Items())
	slices.Reverse(items)
	return ordered(list, items)
}

func slice(c call) (*value.Value, error) {
	if slices.ContainsFunc(c.args[1:], isUnknown) {
		return c.pending()
	}
	list := c.args[0]
	start, startErr := c.args[1].AsInt()
	end, endErr := c.args[2].AsInt()
	switch {
	case isUnknown(list) && startErr == nil && endErr == nil && start >= 0 && start <= end:
		return c.sliceOfUnknown(start, end)
	case isUnknown(list):
		return nil, errOutOfBounds
	case !isList(list):
		return nil, errNotList
	case startErr != nil || endErr != nil || start < 0 || start > end || end > len(list.Items()):
		return nil, errOutOfBounds
	}
	return ordered(list.DecidedBy(c.args[1:]...), list.Items()[start:end:end])
}

// sliceOfUnknown knows its length, since a list that is too short would stop the real plan. The
// first zones of a region are mostly taken so, and many counts follow from them.
func (c call) sliceOfUnknown(start, end int) (*value.Value, error) {
	if err := c.env.Budget.Build(end - start); err != nil {
		return nil, err
	}
	items := make([]*value.Value, end-start)
	for i := range items {
		var err error
		items[i], err = c.args[0].Index(value.Int(start + i))
		if err != nil {
			return nil, err
		}
	}
	return value.Sequence(value.List, items).DecidedBy(c.args...), nil
}

func setProduct(c call) (*value.Value, error) {
	rows, lists := [][]*value.Value{nil}, true
	for i, arg := range c.args {
		if isUnknown(arg) {
			return c.pending()
		}
		if !arg.IsSequence() {
			return nil, errNotList
		}
		items, err := value.Unify(arg.Items())
		err = errors.Join(err, c.env.Budget.Build(len(rows)*len(items)*(i+2)))
		if err != nil {
			return nil, err
		}
		rows = extendRows(rows, items)
		lists = lists && isList(arg)
	}
	tuples := make([]*value.Value, len(rows))
	for i, row := range rows {
		tuples[i] = value.Sequence(value.Tuple, row)
	}
	product := value.Sequence(value.List, tuples).Under(c.args...)
	if err := expr.Fits(product.Size()); lists || err != nil {
		return product, err
	}
	return product.Convert(cty.Set(cty.DynamicPseudoType))
}

func extendRows(rows [][]*value.Value, items []*value.Value) [][]*value.Value {
	extended := make([][]*value.Value, 0, len(rows)*len(items))
	for _, row := range rows {
		for _, item := range items {
			extended = append(extended, append(slices.Clip(row), item))
		}
	}
	return extended
}
