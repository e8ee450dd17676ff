package model

// A Schema tells what a provider declares about a resource's fields.
type Schema interface {
	// FieldAt describes the value at a path into the inputs. It is zero for one that the schema lacks.
	FieldAt(path Path) Field
}

// A Field is what a comparison needs to know of an input.
type Field struct {
	Kind FieldKind
	// Computed says that the provider may fill in the value when it is not set.
	Computed bool
	// WriteOnly says that no state holds the value, so that no plan compares it.
	WriteOnly bool
}

// A FieldKind is the type that a provider converts an input to.
type FieldKind int

// The kinds of field.
const (
	UndeclaredField FieldKind = iota
	StringField
	NumberField
	BoolField
	ListField
	SetField
	// ObjectField is a map, an object or a single block.
	ObjectField
	// DynamicField keeps the type of whatever it is given.
	DynamicField
)
