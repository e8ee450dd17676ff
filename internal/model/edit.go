package model

// An Operation is a kind of Edit.
type Operation string

// The operations.
const (
	// Set gives the field at Path the Value.
	Set Operation = "set"
	// Append adds the Value to the list at Path, which it creates if need be.
	Append Operation = "append"
	// Respell replaces the word From with To.
	Respell Operation = "respell"
	// AddMoved puts a moved block with From and To after the block that To names.
	AddMoved Operation = "move"
	// KeyByValue turns a count over a list into a for_each over the list's values.
	KeyByValue Operation = "key-by-value"
	// Annotate gives the resource that a Go template renders the annotation Path, with the Value.
	Annotate Operation = "annotate"
)

// Operations lists them all.
var Operations = []Operation{Set, Append, Respell, AddMoved, KeyByValue, Annotate}

// An Edit is a change that a rule proposes, in the terms of the document and not of its text.
type Edit struct {
	Operation Operation
	// At is where the block, the mapping or the word is written.
	At       Location
	Path     Path
	Value    any
	From, To string
	// Note says what the user has to do after the edit, if anything.
	Note string
}

// A TextEdit replaces the text at a place. To insert, it has a place that ends where it starts.
type TextEdit struct {
	Location Location `json:"location"`
	Text     string   `json:"text"`
}
