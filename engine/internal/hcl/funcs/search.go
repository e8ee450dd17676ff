package funcs

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

func searchFunctions() map[string]builtin {
	return map[string]builtin{
		"chunklist":       pure(stdlib.ChunklistFunc),
		"contains":        {2, 2, contains},
		"index":           {2, 2, index},
		"matchkeys":       {3, 3, matchKeys},
		"setintersection": pure(stdlib.SetIntersectionFunc),
		"setsubtract":     pure(stdlib.SetSubtractFunc),
		"setunion":        pure(stdlib.SetUnionFunc),
		"sort":            pure(stdlib.SortFunc),
		"transpose":       pure(define(listsByKey, []cty.Type{listsByKey}, transpose)),
	}
}

// find returns the first element that equals an item, or -1, and whether all before it are known not to.
func (c call) find(list, item *value.Value) (position int, certain bool, err error) {
	certain = true
	for i, candidate := range list.Items() {
		equal := value.Equal(candidate, item)
		if equal.IsTrue() {
			return i, certain, c.env.Budget.Spend(i / 8)
		}
		certain = certain && equal.Known()
	}
	return -1, certain, c.env.Budget.Spend(list.Size() / 8)
}

func contains(c call) (*value.Value, error) {
	if !isUnknown(c.args[0]) && !c.args[0].IsSequence() {
		return nil, errNotList
	}
	position, certain, err := c.find(c.args[0], c.args[1])
	if isUnknown(c.args[0]) || position < 0 && !certain {
		return value.Pending(c.name, c.args...).Summarizing(c.args...), err
	}
	return value.Truth(position >= 0).Summarizing(c.args...), err
}

func index(c call) (*value.Value, error) {
	position, certain, err := c.find(c.args[0], c.args[1])
	switch {
	case isUnknown(c.args[0]) || !certain:
		return value.Pending(c.name, c.args...).Summarizing(c.args...), err
	case !isList(c.args[0]):
		return nil, errNotList
	case position < 0:
		return nil, errors.New("the list has no such element")
	}
	return value.Int(position).Summarizing(c.args...), err
}

func matchKeys(c call) (*value.Value, error) {
	lists := make([]*value.Value, len(c.args))
	for i, arg := range c.args {
		var err error
		lists[i], err = listOf(arg, cty.DynamicPseudoType)
		if err != nil {
			return nil, err
		}
	}
	if isUnknown(lists[0]) || !lists[1].Known() || !lists[2].Known() {
		return c.pending()
	}
	unified, err := value.Unify(lists[1:])
	if err != nil || len(lists[0].Items()) != len(lists[1].Items()) {
		return nil, errArguments
	}
	var matches []*value.Value
	for i, key := range unified[0].Items() {
		position, _, err := c.find(unified[1], key)
		if err != nil {
			return nil, err
		}
		if position >= 0 {
			matches = append(matches, lists[0].Items()[i])
		}
	}
	return ordered(lists[0].Summarizing(lists...), matches)
}

var listsByKey = cty.Map(cty.List(cty.String))

func transpose(args []cty.Value) (cty.Value, error) {
	keysByItem := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		for _, item := range list.Elements() {
			keysByItem[item.AsString()] = append(keysByItem[item.AsString()], key)
		}
	}
	if len(keysByItem) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	lists := make(map[string]cty.Value, len(keysByItem))
	for item, keys := range keysByItem {
		lists[item] = cty.ListVal(keys)
	}
	return cty.MapVal(lists), nil
}
