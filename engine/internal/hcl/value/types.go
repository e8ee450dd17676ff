package value

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Typed returns an unknown with the type that it is sure to have. Any other value stays as it is.
func (v *Value) Typed(ty cty.Type) *Value {
	if v.kind != Unknown || ty == cty.DynamicPseudoType {
		return v
	}
	return v.withScalar(Unknown, cty.UnknownVal(ty))
}

// Shape is the value's Kind, or for an unknown, that of its type. It is Unknown if that is not known either.
func (v *Value) Shape() Kind {
	if v.kind != Unknown {
		return v.kind
	}
	return kindOf(v.scalar.Type())
}

// MayBe reports whether the value has one of some kinds, or may turn out to.
func (v *Value) MayBe(kinds ...Kind) bool {
	return v.Shape() == Unknown || slices.Contains(kinds, v.Shape())
}

// Iterable reports whether the value is a collection, or may turn out to be.
func (v *Value) Iterable() bool { return v.MayBe(List, Tuple, Set, Map, Object) }

func kindOf(ty cty.Type) Kind {
	switch {
	case ty == cty.String:
		return String
	case ty == cty.Number:
		return Number
	case ty == cty.Bool:
		return Bool
	case ty.IsListType():
		return List
	case ty.IsSetType():
		return Set
	case ty.IsMapType():
		return Map
	case ty.IsTupleType():
		return Tuple
	case ty.IsObjectType():
		return Object
	}
	return Unknown
}

// Described names a kind in a sentence, as in "a list".
func (k Kind) Described() string {
	switch k {
	case Null:
		return "null"
	case Unknown:
		return "an unknown value"
	case Object:
		return "an object"
	}
	return "a " + k.String()
}

// partType returns the type of what a key selects in an unknown.
func (v *Value) partType(key *Value) (cty.Type, error) {
	ty, shape := v.scalar.Type(), v.Shape()
	switch {
	case shape == Unknown:
		return cty.DynamicPseudoType, nil
	case shape == Map:
		return ty.ElementType(), nil
	case shape != List && shape != Tuple && shape != Object:
		return cty.NilType, notIndexable(shape)
	case key.kind == Unknown && shape == List:
		return ty.ElementType(), nil
	case key.kind == Unknown:
		return cty.DynamicPseudoType, nil
	case shape == Object && ty.HasAttribute(key.primitiveText()):
		return ty.AttributeType(key.primitiveText()), nil
	case shape == Object:
		return cty.NilType, v.missing(key, slices.Sorted(maps.Keys(ty.AttributeTypes())))
	}
	index, err := key.AsInt()
	switch {
	case err != nil:
		return cty.NilType, errListKey
	case shape == List:
		return ty.ElementType(), nil
	case index < 0 || index >= ty.Length():
		return cty.NilType, outOfRange(ty.Length())
	}
	return ty.TupleElementType(index), nil
}

func (v *Value) convertUnknown(to cty.Type) (*Value, error) {
	from := v.scalar.Type()
	switch {
	case from == cty.DynamicPseudoType:
	case from.Equals(to):
		return v, nil
	case from.IsCollectionType() && to.IsCollectionType() && to.ElementType() == cty.DynamicPseudoType && from.IsMapType() == to.IsMapType():
		return v.Typed(collectionOf(kindOf(to), from.ElementType())), nil
	case !mayConvert(from, to):
		return nil, errors.New(convert.MismatchMessage(from, to))
	}
	return v.Typed(to.WithoutOptionalAttributesDeep()), nil
}

// mayConvert goes by shape alone where a type is partly unknown, since cty would take that part as final.
func mayConvert(from, to cty.Type) bool {
	if from.HasDynamicTypes() {
		return family(kindOf(from)) == family(kindOf(to))
	}
	return convert.GetConversionUnsafe(from, to) != nil
}

// family is the first of the kinds that may convert to each other.
func family(kind Kind) Kind {
	switch {
	case kind >= Map:
		return Map
	case kind >= List:
		return List
	case kind >= String:
		return String
	}
	return kind
}

func collectionOf(kind Kind, element cty.Type) cty.Type {
	switch kind {
	case List:
		return cty.List(element)
	case Set:
		return cty.Set(element)
	}
	return cty.Map(element)
}

// CommonType returns the type of a conditional's result, and refuses branches that surely have none.
func CommonType(a, b *Value) (cty.Type, error) {
	first, second := a.Type(), b.Type()
	switch {
	case a.kind == Null && first == cty.DynamicPseudoType:
		return second, nil
	case b.kind == Null && second == cty.DynamicPseudoType, first.Equals(second):
		return first, nil
	case first == cty.DynamicPseudoType, second == cty.DynamicPseudoType, a.blocks, b.blocks:
		return cty.DynamicPseudoType, nil
	case family(kindOf(first)) != family(kindOf(second)):
	case first.HasDynamicTypes(), second.HasDynamicTypes():
		return cty.DynamicPseudoType, nil
	default:
		if ty, _ := convert.UnifyUnsafe([]cty.Type{first, second}); ty != cty.NilType {
			return ty, nil
		}
	}
	if kindOf(first) == kindOf(second) {
		return cty.NilType, fmt.Errorf("both results are %ss, but what they hold has no type in common", kindOf(first))
	}
	return cty.NilType, fmt.Errorf("one result is %s and the other %s, which have no type in common", kindOf(first).Described(), kindOf(second).Described())
}
