package value

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Convert returns the value as a type, by HCL's rules. Each part keeps its marks and its trail.
func (v *Value) Convert(ty cty.Type) (*Value, error) {
	switch {
	case ty == cty.DynamicPseudoType:
		return v, nil
	case v.kind == Null:
		return v.withScalar(Null, cty.NullVal(ty.WithoutOptionalAttributesDeep())), nil
	case v.kind == Unknown:
		return v.convertUnknown(ty)
	case ty.IsPrimitiveType() && v.isPrimitive():
		return v.toPrimitive(ty)
	case v.blocks && len(v.items) == 1 && (ty.IsObjectType() || ty.IsMapType()):
		return v.items[0].Under(v).Convert(ty)
	case ty.IsObjectType() && v.IsMapping():
		return v.toObject(ty)
	case ty.IsMapType() && v.Opaque():
		return v, nil
	case ty.IsTupleType() && v.IsSequence() && ty.Length() == len(v.items):
		return v.convertItems(Tuple, ty.TupleElementType)
	case ty.IsMapType() && v.IsMapping(), (ty.IsListType() || ty.IsSetType()) && v.IsSequence():
		return v.toCollection(kindOf(ty), ty.ElementType())
	}
	return nil, fmt.Errorf("%s is required, not %s", describeType(ty), v.kind.Described())
}

func describeType(ty cty.Type) string {
	switch {
	case ty.IsTupleType():
		return fmt.Sprintf("a tuple of length %d", ty.Length())
	case ty.IsCollectionType() && ty.ElementType() != cty.DynamicPseudoType:
		return "a " + ty.FriendlyName() + "s"
	}
	return kindOf(ty).Described()
}

func (v *Value) withScalar(kind Kind, scalar cty.Value) *Value {
	next := v.clone()
	next.kind, next.scalar = kind, scalar
	return next
}

func (v *Value) toPrimitive(ty cty.Type) (*Value, error) {
	switch ty {
	case v.scalar.Type():
		return v, nil
	case cty.String:
		return v.withScalar(String, cty.StringVal(v.primitiveText())), nil
	}
	scalar, err := convert.Convert(v.scalar, ty)
	if err != nil {
		return nil, fmt.Errorf("%s is required, and this %s is none", describeType(ty), v.kind)
	}
	converted, err := FromCty(scalar)
	if err != nil {
		return nil, err
	}
	return v.withScalar(converted.kind, scalar), nil
}

func (v *Value) toObject(ty cty.Type) (*Value, error) {
	keys := slices.Sorted(maps.Keys(ty.AttributeTypes()))
	items := make([]*Value, len(keys))
	for i, key := range keys {
		item := v.Field(key)
		if item == nil && v.Opaque() {
			// An attribute that the object lacks is judged below.
			item, _ = v.term.rest(key)
		}
		switch {
		case item != nil:
		case ty.AttributeOptional(key):
			item = Nil
		default:
			return nil, fmt.Errorf("the attribute %q is required", key)
		}
		var err error
		items[i], err = item.Convert(ty.AttributeType(key))
		if err != nil {
			return nil, fmt.Errorf("attribute %q: %w", key, err)
		}
	}
	closed := v.clone()
	closed.term = nil
	return closed.withItems(Object, keys, items), nil
}

func (v *Value) convertItems(kind Kind, typeAt func(int) cty.Type) (*Value, error) {
	items := make([]*Value, len(v.items))
	for i, item := range v.items {
		var err error
		items[i], err = item.Convert(typeAt(i))
		if err != nil {
			return nil, err
		}
	}
	return v.withItems(kind, v.keys, items), nil
}

func (v *Value) toCollection(kind Kind, element cty.Type) (*Value, error) {
	if kind == List && v.UnorderedSet() {
		return Derive("tolist", v), nil
	}
	next, err := v.convertItems(kind, func(int) cty.Type { return element })
	switch {
	case err != nil:
		return nil, err
	case len(next.items) == 0:
		return next.emptyOf(element), nil
	case element.HasDynamicTypes():
		next.items, err = Unify(next.items)
		if err != nil {
			return nil, err
		}
	}
	if kind == Set {
		return next.sorted(), nil
	}
	return next, nil
}

func (v *Value) emptyOf(element cty.Type) *Value {
	if element == cty.DynamicPseudoType && v.scalar.Type() != cty.NilType {
		return v
	}
	element = element.WithoutOptionalAttributesDeep()
	switch v.kind {
	case List:
		return v.withScalar(List, cty.ListValEmpty(element))
	case Set:
		return v.withScalar(Set, cty.SetValEmpty(element))
	}
	return v.withScalar(Map, cty.MapValEmpty(element))
}

// Unify converts values to the type that they have in common. Values with unknown parts whose
// types do not fit stay as they are, since a provider's schema might make them fit.
func Unify(values []*Value) ([]*Value, error) {
	ty, mixed := commonType(values)
	if !mixed {
		return values, nil
	}
	unified := make([]*Value, len(values))
	for i, v := range values {
		err := errMixedTypes
		if ty != cty.NilType {
			unified[i], err = v.Convert(ty)
		}
		if err != nil && slices.ContainsFunc(values, func(v *Value) bool { return v.partial }) {
			return values, nil
		}
		if err != nil {
			return nil, err
		}
	}
	return unified, nil
}

// maxDistinctTypes bounds unification, which is quadratic.
const maxDistinctTypes = 64

func commonType(values []*Value) (ty cty.Type, mixed bool) {
	var types []cty.Type
	for _, v := range values {
		switch ty := v.Type(); {
		case ty == cty.DynamicPseudoType:
			mixed = mixed || v.kind == Null
		case len(types) < maxDistinctTypes && !slices.ContainsFunc(types, ty.Equals):
			types = append(types, ty)
		}
	}
	switch len(types) {
	case 0:
		return cty.DynamicPseudoType, false
	case 1:
		return types[0], mixed
	}
	ty, _ = convert.UnifyUnsafe(types)
	return ty, true
}

// LikeBoth returns the value as the type that it has in common with another, if there is one.
func (v *Value) LikeBoth(other *Value) *Value {
	if ty, mixed := commonType([]*Value{v, other}); mixed && ty != cty.NilType {
		if converted, err := v.Convert(ty); err == nil {
			return converted
		}
	}
	return v
}
