package value

import (
	"encoding/json"
	"errors"
	"math/big"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// maxExponent keeps a number such as 1e999999999 from ever being spelt out.
const maxExponent = 1 << 14

// FromCty converts a value that is known and has no marks.
func FromCty(from cty.Value) (*Value, error) {
	ty := from.Type()
	switch {
	case from.IsNull():
		return &Value{kind: Null, size: 1, scalar: from}, nil
	case !from.IsKnown():
		return nil, errors.New("the result is not known")
	case ty == cty.String:
		return &Value{kind: String, size: TextSize(len(from.AsString())), scalar: from}, nil
	case ty == cty.Bool:
		return Truth(from.True()), nil
	case ty == cty.Number:
		if exponent := from.AsBigFloat().MantExp(nil); max(exponent, -exponent) > maxExponent {
			return nil, ErrHugeNumber
		}
		return &Value{kind: Number, size: 1, scalar: from}, nil
	}
	return collectionFromCty(from)
}

func collectionFromCty(from cty.Value) (*Value, error) {
	kind := kindOf(from.Type())
	var keys []string
	items := make([]*Value, 0, from.LengthInt())
	for key, element := range from.Elements() {
		item, err := FromCty(element)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
		if kind >= Map {
			keys = append(keys, key.AsString())
		}
	}
	v := collection(kind, keys, items)
	if len(items) == 0 {
		v.scalar = from
	}
	return v, nil
}

// Cty converts the value, without its marks. An open object becomes unknown.
func (v *Value) Cty() cty.Value {
	switch {
	case v.kind <= Bool:
		return v.scalar
	case v.Opaque():
		return cty.DynamicVal
	case len(v.items) == 0 && v.scalar.Type() != cty.NilType:
		return v.scalar
	case v.IsMapping():
		return v.ctyMapping()
	}
	items := make([]cty.Value, len(v.items))
	for i, item := range v.items {
		items[i] = item.Cty()
	}
	switch {
	case v.kind == Tuple || !cty.CanListVal(items):
		return cty.TupleVal(items)
	case len(items) == 0 && v.kind == List:
		return cty.ListValEmpty(cty.DynamicPseudoType)
	case len(items) == 0:
		return cty.SetValEmpty(cty.DynamicPseudoType)
	case v.kind == List:
		return cty.ListVal(items)
	}
	return cty.SetVal(items)
}

func (v *Value) ctyMapping() cty.Value {
	fields := make(map[string]cty.Value, len(v.items))
	for i, item := range v.items {
		fields[v.keys[i]] = item.Cty()
	}
	switch {
	case v.kind == Object || !cty.CanMapVal(fields):
		return cty.ObjectVal(fields)
	case len(fields) == 0:
		return cty.MapValEmpty(cty.DynamicPseudoType)
	}
	return cty.MapVal(fields)
}

// Type returns the value's type. What is unknown of it is dynamic.
func (v *Value) Type() cty.Type {
	switch {
	case v.kind <= Bool || v.Opaque() || len(v.items) == 0:
		return v.Cty().Type()
	case v.kind == List:
		return cty.List(v.items[0].Type())
	case v.kind == Set:
		return cty.Set(v.items[0].Type())
	case v.kind == Map:
		return cty.Map(v.items[0].Type())
	case v.kind == Object:
		types := make(map[string]cty.Type, len(v.items))
		for i, item := range v.items {
			types[v.keys[i]] = item.Type()
		}
		return cty.Object(types)
	}
	types := make([]cty.Type, len(v.items))
	for i, item := range v.items {
		types[i] = item.Type()
	}
	return cty.Tuple(types)
}

func (v *Value) primitiveText() string {
	switch v.kind {
	case String:
		return v.Str()
	case Bool:
		return strconv.FormatBool(v.IsTrue())
	}
	number := v.scalar.AsBigFloat()
	if n, accuracy := number.Int64(); accuracy == big.Exact {
		return strconv.FormatInt(n, 10)
	}
	return number.Text('f', -1)
}

// Plain returns the value in the types of model.Values. What is unknown becomes nil.
func (v *Value) Plain() any {
	switch {
	case v.kind == Null || v.Opaque():
		return nil
	case v.kind == String:
		return v.Str()
	case v.kind == Bool:
		return v.IsTrue()
	case v.kind == Number:
		return v.plainNumber()
	case v.IsMapping():
		fields := make(map[string]any, len(v.items))
		for i, item := range v.items {
			fields[v.keys[i]] = item.Plain()
		}
		return fields
	}
	items := make([]any, len(v.items))
	for i, item := range v.items {
		items[i] = item.Plain()
	}
	return items
}

func (v *Value) plainNumber() any {
	if n, err := v.AsInt(); err == nil {
		return n
	}
	if v.scalar.AsBigFloat().IsInf() {
		return v.primitiveText()
	}
	return json.Number(v.primitiveText())
}

// FromPlain is the inverse of Plain. It takes whatever encoding/json can write.
func FromPlain(plain any) *Value {
	switch plain := plain.(type) {
	case string:
		return Text(plain)
	case bool:
		return Truth(plain)
	case []any:
		items := make([]*Value, len(plain))
		for i, item := range plain {
			items[i] = FromPlain(item)
		}
		return Sequence(Tuple, items)
	case map[string]any:
		fields := make(map[string]*Value, len(plain))
		for key, item := range plain {
			fields[key] = FromPlain(item)
		}
		return Mapping(Object, fields)
	}
	text, _ := json.Marshal(plain)
	if number, err := Text(string(text)).Convert(cty.Number); err == nil {
		return number
	}
	return Nil
}
