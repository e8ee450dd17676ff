// Package record is the stored form of provider schemas, which the generator writes and the library reads.
package record

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

// A Form says how a field is written.
type Form int

const (
	// Value is an attribute with no fields of its own.
	Value Form = iota
	// Block is a nested block, or a whole type.
	Block
	// Nested is an attribute that holds objects, which may leave out their optional attributes.
	Nested
	// Objects is an attribute of an object type, or a collection of one. Its objects need every attribute.
	Objects
)

// A Nesting says how many objects a field holds, and in what.
type Nesting int

// The nestings.
const (
	Single Nesting = iota
	List
	Set
	Map
)

// Flags are a field's marks in the schema.
type Flags int

// The flags.
const (
	Required Flags = 1 << iota
	Optional
	Computed
	Sensitive
	WriteOnly
	Deprecated
)

// A Field is an attribute, a block or a whole type.
type Field struct {
	Name    string  `json:"n,omitempty"`
	Form    Form    `json:"o,omitempty"`
	Nesting Nesting `json:"g,omitempty"`
	Flags   Flags   `json:"f,omitempty"`
	// ValueType is the type of a Value, in cty's JSON. It is left out for a string.
	ValueType json.RawMessage `json:"t,omitempty"`
	MinItems  int             `json:"a,omitempty"`
	MaxItems  int             `json:"z,omitempty"`
	// Limits hold for a Value, or for each element of a list or set.
	Limits *Limits `json:"l,omitempty"`
	// Relations hold between Fields.
	Relations []Relation `json:"r,omitempty"`
	// Fields are sorted by name.
	Fields []*Field `json:"-"`

	once            sync.Once
	whole, instance cty.Type
}

// Limits are what a provider's validation asks of a string or number.
type Limits struct {
	Enum []string `json:"e,omitempty"`
	// Split says that Enum was cut at spaces, so that several of its words may be one value.
	Split   bool `json:"s,omitempty"`
	AnyCase bool `json:"c,omitempty"`
	// Empty says that "" passes, whatever the other limits are.
	Empty bool `json:"y,omitempty"`
	// Min and Max bound a number, or a string's length.
	Min    *float64 `json:"a,omitempty"`
	Max    *float64 `json:"z,omitempty"`
	Format Format   `json:"f,omitempty"`
	// Name holds for a plain name. The field may take other forms too, such as an ARN or a domain.
	Name *NameLimits `json:"n,omitempty"`
}

// NameLimits are what a pattern asks of a name that starts with a letter, and has only letters, digits and Characters.
type NameLimits struct {
	Refused []Characters `json:"r,omitempty"`
	// Min and Max bound the length.
	Min *float64 `json:"a,omitempty"`
	Max *float64 `json:"z,omitempty"`
}

// Characters are a kind of character that some names cannot have.
type Characters string

// The kinds.
const (
	Capitals    Characters = "capital letters"
	Hyphens     Characters = "hyphens"
	Underscores Characters = "underscores"
	Spaces      Characters = "spaces"
)

// A Format is a syntax that a string must have.
type Format string

// The formats.
const (
	CIDR Format = "cidr"
	// Network is a CIDR block that, in IPv4, has no bit set past its prefix.
	Network Format = "network"
	JSON    Format = "json"
	ARN     Format = "arn"
	AzureID Format = "azure id"
)

// A Rule is what a Relation asks of its fields.
type Rule int

const (
	// AtMostOne of the fields is set.
	AtMostOne Rule = iota
	// AtLeastOne of the fields is set.
	AtLeastOne
	// Needs says that the second field is set if the first is.
	Needs
)

// A Relation ties fields of one block together.
type Relation struct {
	Rule  Rule     `json:"r,omitempty"`
	Names []string `json:"n"`
}

// Has reports whether the field has a flag.
func (f *Field) Has(flag Flags) bool { return f.Flags&flag != 0 }

// ReadOnly reports whether only the provider sets the field.
func (f *Field) ReadOnly() bool { return f.Has(Computed) && !f.Has(Required|Optional) }

// Child returns the field with a name, or nil.
func (f *Field) Child(name string) *Field {
	i, found := slices.BinarySearchFunc(f.Fields, name, func(child *Field, name string) int { return strings.Compare(child.Name, name) })
	if !found {
		return nil
	}
	return f.Fields[i]
}

// Type returns the type of the field's whole value.
func (f *Field) Type() cty.Type {
	f.once.Do(f.findTypes)
	return f.whole
}

// ObjectType returns the type of one of the objects in a field that is not a Value.
func (f *Field) ObjectType() cty.Type {
	f.once.Do(f.findTypes)
	return f.instance
}

func (f *Field) findTypes() {
	if f.Form == Value {
		f.whole = cty.String
		if f.ValueType != nil && f.whole.UnmarshalJSON(f.ValueType) != nil {
			f.whole = cty.DynamicPseudoType
		}
		return
	}
	types := make(map[string]cty.Type, len(f.Fields))
	for _, child := range f.Fields {
		types[child.Name] = child.Type()
	}
	f.instance = cty.Object(types)
	switch {
	case f.Nesting == Single:
		f.whole = f.instance
	case f.Nesting == Set:
		f.whole = cty.Set(f.instance)
	case f.Form == Block && f.instance.HasDynamicTypes():
		// Such blocks may differ in type, so they make a tuple or an object.
		f.whole = cty.DynamicPseudoType
	case f.Nesting == List:
		f.whole = cty.List(f.instance)
	default:
		f.whole = cty.Map(f.instance)
	}
}

// Holding returns the value of a field that holds some objects.
func (f *Field) Holding(objects ...cty.Value) cty.Value {
	none := len(objects) == 0
	switch {
	case none && (f.Form != Block || f.Nesting == Single):
		return cty.NullVal(f.Type())
	case f.Nesting == Single:
		return objects[0]
	case f.Nesting == Map && none:
		return cty.MapValEmpty(f.ObjectType())
	case f.Nesting == Map:
		return cty.MapVal(map[string]cty.Value{"key": objects[0]})
	case f.Nesting == Set && none:
		return cty.SetValEmpty(f.ObjectType())
	case f.Nesting == Set:
		return cty.SetVal(objects)
	case f.Type() == cty.DynamicPseudoType:
		return cty.TupleVal(objects)
	case none:
		return cty.ListValEmpty(f.ObjectType())
	}
	return cty.ListVal(objects)
}

// Object returns one of the field's objects, with the given values and nothing else set.
func (f *Field) Object(values map[string]cty.Value) cty.Value {
	all := make(map[string]cty.Value, len(f.Fields))
	for _, child := range f.Fields {
		value, isSet := values[child.Name]
		if !isSet {
			value = child.Holding()
		}
		all[child.Name] = value
	}
	return cty.ObjectVal(all)
}
