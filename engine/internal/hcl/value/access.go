package value

import (
	"fmt"
	"iter"
	"math/big"

	"github.com/zclconf/go-cty/cty"
)

// Attr returns an attribute of a mapping.
func (v *Value) Attr(name string) (*Value, error) {
	switch {
	case v.blocks && len(v.items) == 1:
		return v.items[0].Under(v).Attr(name)
	case !v.MayBe(Map, Object):
		return nil, noAttributes(v.Shape(), name)
	case v.kind == Unknown:
		return v.typedPart(Text(name))
	}
	return v.field(name, nil)
}

// field returns what a mapping holds under a name. key is the value that gave the name, if one did.
func (v *Value) field(name string, key *Value) (*Value, error) {
	if item := v.Field(name); item != nil {
		return item.Under(v), nil
	}
	if v.Opaque() {
		item, err := v.term.rest(name)
		if err != nil {
			return nil, err
		}
		return item.Under(v), nil
	}
	if key == nil {
		// An attribute's name is written in the configuration, and is no secret.
		return nil, v.missingName(name, v.keys)
	}
	return nil, v.missing(key, v.keys)
}

func (v *Value) typedPart(key *Value) (*Value, error) {
	ty, err := v.partType(key)
	if err != nil {
		return nil, err
	}
	return v.part(key).Typed(ty), nil
}

// Index returns an element of a collection.
func (v *Value) Index(key *Value) (*Value, error) {
	switch {
	case key.kind == Null:
		return nil, errNullKey
	case !key.MayBe(String, Number, Bool):
		return nil, fmt.Errorf("the key is %s, and must be a string or a number", key.Shape().Described())
	case v.kind == Unknown:
		return v.typedPart(key)
	case v.kind == Null || v.isPrimitive() || v.kind == Set:
		return nil, notIndexable(v.kind)
	case key.kind == Unknown:
		return v.anyOf(key), nil
	}
	item, err := v.at(key)
	if err != nil {
		return nil, err
	}
	return item.DecidedBy(key), nil
}

func (v *Value) at(key *Value) (*Value, error) {
	if v.IsMapping() {
		return v.field(key.primitiveText(), key)
	}
	i, err := key.AsInt()
	switch {
	case err != nil && v.blocks:
		return v.Attr(key.primitiveText())
	case err != nil:
		return nil, errListKey
	case i < 0 || i >= len(v.items):
		return nil, outOfRange(len(v.items))
	}
	return v.items[i].Under(v), nil
}

// anyOf is the element at an unknown key. It resembles the first, as resource instances all do.
func (v *Value) anyOf(key *Value) *Value {
	result := Pending("index", v, key).Under(v).DecidedBy(key)
	if len(v.items) > 0 && v.items[0].Opaque() {
		result = result.withTerm(func(t *term) { t.like = v.items[0] })
	}
	return result
}

// AsInt returns a whole number, or the string that spells one, as an int.
func (v *Value) AsInt() (int, error) {
	number, err := v.Convert(cty.Number)
	if err != nil || number.kind != Number {
		return 0, errNotAnIndex
	}
	n, accuracy := number.scalar.AsBigFloat().Int64()
	if accuracy != big.Exact || int64(int(n)) != n {
		return 0, errNotAnIndex
	}
	return int(n), nil
}

// All yields a collection's keys and elements as a for expression sees them.
func (v *Value) All() iter.Seq2[*Value, *Value] {
	return func(yield func(key, item *Value) bool) {
		for i, item := range v.items {
			key := item
			switch {
			case v.IsMapping():
				key = Text(v.keys[i]).ComputedFrom(item)
			case v.kind != Set:
				key = Int(i)
			}
			if !yield(key, item.Taint(v.secrets...)) {
				return
			}
		}
	}
}

// Equal is the == operator.
func Equal(a, b *Value) *Value {
	var result *Value
	switch {
	case a.kind == Null && b.certainlyNotNull(), b.kind == Null && a.certainlyNotNull():
		result = False
	case a.kind == Null && b.kind == Null:
		result = True
	case a.CertainlyNotEmpty() && b.isEmptyText(), b.CertainlyNotEmpty() && a.isEmptyText():
		result = False
	case a.kind == Unknown || b.kind == Unknown:
		result = Pending("==", a, b).Typed(cty.Bool)
	case a.isPrimitive() || b.isPrimitive():
		result = Truth(a.kind == b.kind && a.scalar.RawEquals(b.scalar))
	case !a.Opaque() && !b.Opaque() && len(a.items) != len(b.items):
		result = False
	case a.partial || b.partial:
		result = Pending("==", a, b).Typed(cty.Bool)
	default:
		result = Truth(a.Cty().Equals(b.Cty()).True())
	}
	return result.Summarizing(a, b)
}

func (v *Value) certainlyNotNull() bool {
	return v.kind > Unknown || v.kind == Unknown && v.term.notNull
}

func (v *Value) isEmptyText() bool { return v.kind == String && v.Str() == "" }

// CertainlyNotEmpty reports whether the value is an unknown string that cannot be null or "".
func (v *Value) CertainlyNotEmpty() bool { return v.kind == Unknown && v.term.notEmpty }
