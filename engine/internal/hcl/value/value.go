// Package value holds HCL values together with what a linter must know about them: what an unknown
// is computed from, which secrets a value carries, and where it was written.
//
// cty's marks cannot carry this. They merge as unordered sets, and cty has no object whose other
// attributes are unknown, which is what a resource is without its provider's schema. So collections
// are kept here, and cty supplies the primitives, the types and the functions on known values.
package value

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Kind is the shape of a value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Unknown
	String
	Number
	Bool
	List
	Tuple
	Set
	Map
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "unknown", "string", "number", "bool", "list", "tuple", "set", "map", "object"}[k]
}

// A Value is immutable.
type Value struct {
	kind    Kind
	partial bool
	// blocks marks a list of nested blocks, which a provider's schema may make a single object.
	blocks bool
	// marks are the value's own, and deep those of all that it holds as well.
	marks, deep Marks
	size        int
	// scalar is a primitive, or else only tells the type of a null, an unknown or an empty collection.
	scalar cty.Value
	keys   []string
	items  []*Value
	// term says what an unknown, or the rest of an open object, is computed from.
	term    *term
	secrets []*Secret
	trail   *Trail
	// lacking gives the error for a name that a mapping does not have, if that is no plain mistake.
	lacking func(name string) error
}

// bytesPerUnit makes a unit of Size stand for about the same memory in a string and in a collection.
const bytesPerUnit = 32

// The constants.
var (
	Nil   = &Value{kind: Null, size: 1, scalar: cty.NullVal(cty.DynamicPseudoType)}
	True  = &Value{kind: Bool, size: 1, scalar: cty.True}
	False = &Value{kind: Bool, size: 1, scalar: cty.False}
)

// Text returns a string.
func Text(text string) *Value {
	return &Value{kind: String, size: TextSize(len(text)), scalar: cty.StringVal(text)}
}

// TextSize is the Size of a string of so many bytes.
func TextSize(bytes int) int { return 1 + bytes/bytesPerUnit }

// Int returns a number.
func Int(n int) *Value { return &Value{kind: Number, size: 1, scalar: cty.NumberIntVal(int64(n))} }

// Truth returns a bool.
func Truth(b bool) *Value {
	if b {
		return True
	}
	return False
}

// Sequence returns a List or a Tuple.
func Sequence(kind Kind, items []*Value) *Value { return collection(kind, nil, items) }

// Mapping returns a Map or an Object.
func Mapping(kind Kind, fields map[string]*Value) *Value {
	keys := slices.AppendSeq(make([]string, 0, len(fields)), maps.Keys(fields))
	slices.Sort(keys)
	items := make([]*Value, len(keys))
	for i, key := range keys {
		items[i] = fields[key]
	}
	return collection(kind, keys, items)
}

func collection(kind Kind, keys []string, items []*Value) *Value {
	v := &Value{kind: kind, keys: keys, items: items, size: 1}
	for _, item := range items {
		v.size += item.size
		v.deep |= item.deep
		v.partial = v.partial || item.partial
	}
	return v
}

// Kind returns the value's shape.
func (v *Value) Kind() Kind { return v.kind }

// Known reports whether nothing in the value is unknown.
func (v *Value) Known() bool { return !v.partial }

// Opaque reports whether the value's elements cannot be listed: it is unknown, or an open object.
func (v *Value) Opaque() bool { return v.term != nil }

// IsSequence reports whether the value is a List, a Tuple or a Set.
func (v *Value) IsSequence() bool { return v.kind >= List && v.kind <= Set }

// IsMapping reports whether the value is a Map or an Object.
func (v *Value) IsMapping() bool { return v.kind >= Map }

// isPrimitive reports whether the value is a String, a Number or a Bool.
func (v *Value) isPrimitive() bool { return v.kind >= String && v.kind <= Bool }

// Size measures the value as though nothing in it were shared: one unit per element or piece of text.
func (v *Value) Size() int { return v.size }

// Str returns a String's text, and "" for anything else.
func (v *Value) Str() string {
	if v.kind != String {
		return ""
	}
	return v.scalar.AsString()
}

// IsTrue reports whether the value is the Bool true.
func (v *Value) IsTrue() bool { return v.kind == Bool && v.scalar.True() }

// Keys returns a mapping's keys in order.
func (v *Value) Keys() []string { return v.keys }

// Items returns a collection's elements, without the collection's own marks.
func (v *Value) Items() []*Value { return v.items }

// Field returns what a mapping holds under a key, without the mapping's own marks, or nil.
func (v *Value) Field(key string) *Value {
	if i, found := slices.BinarySearch(v.keys, key); found {
		return v.items[i]
	}
	return nil
}

// Rebuild returns the collection with each element replaced.
func (v *Value) Rebuild(replace func(i int, item *Value) *Value) *Value {
	items := make([]*Value, len(v.items))
	for i, item := range v.items {
		items[i] = replace(i, item)
	}
	return v.withItems(v.kind, v.keys, items)
}

// ReplaceAt returns the value with another part at a path. A path that leads nowhere changes nothing.
func (v *Value) ReplaceAt(path model.Path, with *Value) *Value {
	if len(path) == 0 {
		return with
	}
	if v.Opaque() {
		return v
	}
	return v.Rebuild(func(i int, item *Value) *Value {
		if v.IsMapping() && path[0] == v.keys[i] || v.IsSequence() && path[0] == i {
			return item.ReplaceAt(path[1:], with)
		}
		return item
	})
}

func (v *Value) withItems(kind Kind, keys []string, items []*Value) *Value {
	next := collection(kind, keys, items)
	next.blocks, next.term, next.secrets, next.trail = v.blocks, v.term, v.secrets, v.trail
	next.marks = v.marks
	next.deep |= v.marks
	next.partial = next.partial || v.term != nil
	if kind == v.kind {
		next.scalar, next.lacking = v.scalar, v.lacking
	}
	return next
}

// WithField returns the mapping with one key set, or removed if item is nil.
func (v *Value) WithField(key string, item *Value) *Value {
	keys, items := slices.Clone(v.keys), slices.Clone(v.items)
	i, found := slices.BinarySearch(keys, key)
	if found {
		keys, items = slices.Delete(keys, i, i+1), slices.Delete(items, i, i+1)
	}
	if item != nil {
		keys, items = slices.Insert(keys, i, key), slices.Insert(items, i, item)
	}
	return v.withItems(v.kind, keys, items)
}

func (v *Value) clone() *Value {
	next := *v
	return &next
}
