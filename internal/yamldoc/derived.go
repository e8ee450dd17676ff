package yamldoc

import (
	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Unplaced returns a document all of whose values are at the start of a file.
func Unplaced(file string, value any) *Doc {
	return &Doc{Value: value, file: file, node: &yaml.Node{Line: 1, Column: 1}}
}

// Assembled returns a value that a tool put together from several documents. origin says in
// which of them, and at what path there, the value at a path was written.
func Assembled(value any, origin func(model.Path) (*Doc, model.Path)) *Doc {
	main, _ := origin(nil)
	return &Doc{Value: value, file: main.file, origin: origin}
}

// Moved returns a parsed document whose text was generated from a file, with a function that
// turns places in the text into places in that file.
func (d *Doc) Moved(file string, move func(model.Location) model.Location) *Doc {
	return &Doc{Value: d.Value, file: file, key: d.key, node: d.node, text: d.text, indexes: d.indexes, move: move}
}

// written returns the parsed document that holds the value at a path, and the path in it.
func (d *Doc) written(path model.Path) (*Doc, model.Path) {
	for d.origin != nil {
		d, path = d.origin(path)
	}
	return d, path
}

func (d *Doc) moved(at model.Location) model.Location {
	if d.move == nil {
		return at
	}
	return d.move(at)
}
