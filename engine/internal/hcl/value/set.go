package value

import (
	"slices"
	"strings"
)

// UnorderedSet reports whether the value is a set whose order and length depend on unknowns.
func (v *Value) UnorderedSet() bool { return v.kind == Set && v.partial && len(v.items) > 1 }

// sorted puts a new set's elements in cty's order, without repeats. As in cty, the marks of the
// elements become the set's.
func (v *Value) sorted() *Value {
	items := v.items
	switch {
	case v.partial:
	case !slices.ContainsFunc(items, func(item *Value) bool { return item.kind != String }):
		items = slices.Clone(items)
		slices.SortStableFunc(items, func(a, b *Value) int { return strings.Compare(a.Str(), b.Str()) })
		items = slices.CompactFunc(items, func(a, b *Value) bool { return a.Str() == b.Str() })
	default:
		items = v.inCtyOrder()
	}
	return v.withItems(Set, nil, items).Mark(v.deep)
}

func (v *Value) inCtyOrder() []*Value {
	ordered, err := FromCty(v.Cty())
	if err != nil {
		return v.items
	}
	originals := make(map[string]*Value, len(v.items))
	for _, item := range v.items {
		originals[item.Identity().Expression] = item
	}
	for i, item := range ordered.items {
		if original := originals[item.Identity().Expression]; original != nil {
			ordered.items[i] = original
		}
	}
	return ordered.items
}
