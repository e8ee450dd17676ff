package eval

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
)

// A partialEach is a for_each of which only some keys are known.
type partialEach struct {
	known map[string]*value.Value
	// unknown are the elements and collections that give the other keys.
	unknown []*value.Value
}

// expandPartly gives an instance for each known key, after one stand-in for all others. The stand-in
// does not depend on the known keys, so adding one leaves it as it is.
func expandPartly(by *value.Value, room int) (expansion, error) {
	each := partialEach{known: map[string]*value.Value{}}
	if by.Has(value.Sensitive) {
		each.unknown = []*value.Value{by}
	} else {
		each.add(by)
	}
	if len(each.known) > max(room, 0) {
		return expansion{}, tooManyInstances()
	}
	rest := by
	switch {
	case len(each.unknown) == 1:
		rest = each.unknown[0]
	case len(each.unknown) > 1:
		rest = value.Derive("rest", each.unknown...)
	}
	x := expansion{shape: value.Unknown, members: []member{keyed(key{kind: unknownKey}, rest.AnyKey().Typed(cty.String), rest.Element())}}
	for _, name := range slices.Sorted(maps.Keys(each.known)) {
		x.members = append(x.members, keyed(key{kind: nameKey, name: name}, value.Text(name), each.known[name]))
	}
	return x, nil
}

func (p *partialEach) add(collection *value.Value) {
	switch name, operands := collection.Operation(); {
	case slices.Contains([]string{"toset", "concat", "setunion", "distinct"}, name):
		for _, operand := range operands {
			p.add(operand)
		}
	case name == "merge":
		p.merge(operands)
	case collection.IsSequence():
		for _, item := range collection.Items() {
			if item.Kind() == value.String && len(item.Secrets()) == 0 && !item.Has(value.Sensitive) {
				p.known[item.Str()] = item
			} else {
				p.unknown = append(p.unknown, value.Sequence(value.Tuple, []*value.Value{item.Under(collection)}))
			}
		}
	default:
		p.unknown = append(p.unknown, collection)
	}
}

// merge allows for an unknown map that comes later, and may give a known key another value.
func (p *partialEach) merge(operands []*value.Value) {
	for _, operand := range operands {
		if operand.Opaque() {
			p.unknown = append(p.unknown, operand)
			for name, item := range p.known {
				p.known[name] = value.Derive("lookup", operand, value.Text(name), item)
			}
			continue
		}
		for i, name := range operand.Keys() {
			p.known[name] = operand.Items()[i].Under(operand)
		}
	}
}
