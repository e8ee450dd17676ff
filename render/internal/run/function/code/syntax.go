// Package code describes a KCL or Python function by one small syntax tree, and finds in it the
// lines that wrote a resource.
package code

import (
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An Op is a type of node.
type Op string

// The types of node, with their arguments.
const (
	// Literal has a Value. Name has a Text, which is PACKAGE.NAME for what is imported.
	Literal Op = "literal"
	Name    Op = "name"
	// Request is what the function is given.
	Request Op = "request"
	// Index has a subject and a key.
	Index Op = "index"
	// Call has the callee, then the arguments. Those given by name are entries.
	Call Op = "call"
	// Object has entries, and other values that are merged in. Its Text is its schema or class.
	Object Op = "object"
	// Entry has a key and a value.
	Entry Op = "entry"
	List  Op = "list"
	// Either is one of its arguments, or their union.
	Either Op = "either"
	// Equal tests its arguments for equality, or its one argument for truth. Order compares their size.
	Equal Op = "equal"
	Order Op = "order"
	// In has an item or a key, and a collection.
	In Op = "in"
	// If has a condition and two branches.
	If Op = "if"
	// For has a collection and a body. The last of its Names is the item.
	For Op = "for"
	// Assign gives the variable in Text its argument.
	Assign Op = "assign"
	// Function has a body, then assignments of defaults. Its parameters are in Names. A schema's definition is one too.
	Function Op = "function"
	Return   Op = "return"
	// Block is worth its last argument.
	Block Op = "block"
	// Refuse is an assertion, or another way in which a program stops on purpose.
	Refuse Op = "refuse"
	// Other is computed from its arguments.
	Other Op = "other"
)

// A Node is a statement or an expression.
type Node struct {
	Op    Op       `json:"op"`
	Text  string   `json:"text"`
	Value any      `json:"value"`
	Names []string `json:"names"`
	Args  []*Node  `json:"args"`
	// Line, Column and End, which is the last line, are those of the program's own text.
	Line   int `json:"line"`
	Column int `json:"column"`
	End    int `json:"end"`

	File *File `json:"-"`
}

// Location returns the node's place in the repository.
func (n *Node) Location() model.Location { return n.File.Locate(n.Line, n.Column) }

// Walk visits the node and all under it, outer ones first.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, arg := range n.Args {
		arg.Walk(visit)
	}
}

// ShortName returns a name without its package.
func (n *Node) ShortName() string { return n.Text[strings.LastIndex(n.Text, ".")+1:] }

// Key returns an entry's key if it is written out, or else "".
func (n *Node) Key() string {
	if n.Op != Entry {
		return ""
	}
	key, _ := n.Args[0].Value.(string)
	return key
}

// A File is one of a program's.
type File struct {
	// Path is what the runtime knows it by.
	Path string `json:"path"`
	Text string `json:"text"`
	// Entry says that the runtime is given the file. The others are there to be imported.
	Entry bool `json:"entry"`
	// Start is the place of its first character if Verbatim, and else stands for all of it.
	Start    model.Location `json:"-"`
	Verbatim bool           `json:"-"`
	// PlaceOf is set for text that a chart generated, whose lines may lie apart.
	PlaceOf func(line int) model.Location `json:"-"`
}

// Package returns what the files that share their variables have in common.
func (f *File) Package() string { return path.Dir(f.Path) }

// Locate returns the place of a line and a column, which may be 0.
func (f *File) Locate(line, column int) model.Location {
	if f.PlaceOf != nil {
		return f.PlaceOf(line)
	}
	if !f.Verbatim || line == 0 {
		return f.Start
	}
	at := model.Location{File: f.Start.File, Line: f.Start.Line + line - 1}
	if f.Start.Column > 0 && column > 0 {
		at.Column = f.Start.Column + column - 1
	}
	return at
}

// A Place is one that a runtime names.
type Place struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// Locate returns the first of some places that is in one of the files, or else no place.
func Locate(files []File, places []Place) model.Location {
	file, place := firstIn(files, places)
	if file == nil {
		return model.Location{}
	}
	return file.Locate(place.Line, place.Column)
}

func firstIn(files []File, places []Place) (*File, Place) {
	for _, place := range places {
		for i := range files {
			if files[i].Path == place.Path {
				return &files[i], place
			}
		}
	}
	return nil, Place{}
}
