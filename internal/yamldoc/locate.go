package yamldoc

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/internal/memo"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// File is the name that the document was parsed under.
func (d *Doc) File() string { return d.file }

// Sub returns the part of the document at a path, or nil.
func (d *Doc) Sub(path ...any) *Doc {
	value, found := model.Path(path).In(d.Value)
	if !found {
		return nil
	}
	if d.origin != nil {
		return Assembled(value, func(rest model.Path) (*Doc, model.Path) { return d.origin(model.Path(path).Child(rest...)) })
	}
	key, node := d.descend(path)
	return &Doc{Value: value, file: d.file, key: key, node: node, indexes: d.indexes, move: d.move}
}

// Locate returns the place of the value at a path, or of its nearest ancestor. That is the value
// itself where it shares a line with its key, and otherwise the key.
func (d *Doc) Locate(path model.Path) model.Location {
	d, path = d.written(path)
	if len(path) == 0 && d.text != nil {
		return d.moved(span(d.file, d.node))
	}
	key, node := d.descend(path)
	if key != nil && (node.Line != key.Line || node.Kind != yaml.ScalarNode || node.Value == "" || isBlock(node)) {
		node = key
	}
	return d.moved(span(d.file, node))
}

// LocateKey returns the place of the key at a path, or of its nearest ancestor.
func (d *Doc) LocateKey(path model.Path) model.Location {
	d, path = d.written(path)
	key, node := d.descend(path)
	if key != nil {
		node = key
	}
	return d.moved(span(d.file, node))
}

// Extent returns the span that covers the whole of the value at a path, for masking. It may
// reach past the value, to the end of its last line.
func (d *Doc) Extent(path model.Path) model.Location {
	d, path = d.written(path)
	_, node := d.descend(path)
	node = dealias(node)
	end := node
	for len(end.Content) > 0 {
		end = end.Content[len(end.Content)-1]
	}
	at := span(d.file, node)
	if at.EndLine == 0 {
		at.EndLine, at.EndColumn = end.Line+strings.Count(strings.TrimSuffix(end.Value, "\n"), "\n")+1, 1
		if isBlock(end) {
			at.EndLine++
		}
	}
	return d.moved(at)
}

// TextLine returns the line of the file that holds a line, from 1, of the string at a path. Only
// a literal block keeps its lines; for any other string it is the line where the string starts.
func (d *Doc) TextLine(path model.Path, line int) int {
	at, start := d.TextPlace(path, line), d.TextPlace(path, 0)
	if at.File != start.File {
		return start.Line
	}
	return at.Line
}

// Generated reports whether a template wrote the value at a path. The lines of a string may then
// lie apart, and in several files.
func (d *Doc) Generated(path model.Path) bool {
	d, _ = d.written(path)
	return d.move != nil
}

// TextPlace is TextLine with the file.
func (d *Doc) TextPlace(path model.Path, line int) model.Location {
	d, path = d.written(path)
	_, node := d.descend(path)
	node = dealias(node)
	if node.Style&yaml.LiteralStyle == 0 {
		line = 0
	}
	return d.moved(model.Location{File: d.file, Line: node.Line + line})
}

// Source returns the document's places for a subject that it defines.
func (d *Doc) Source() model.Source {
	return model.Source{Location: d.Locate(nil), Field: d.Locate}
}

// Errorf returns a fault at the value at a path.
func (d *Doc) Errorf(path model.Path, format string, args ...any) *Error {
	return &Error{d.Locate(path), fmt.Sprintf(format, args...)}
}

func (d *Doc) descend(path model.Path) (key, node *yaml.Node) {
	key, node = d.key, d.node
	if d.text != nil {
		node, _ = parseNode(d.file, *d.text)
	}
	for _, step := range path {
		var nextKey, next *yaml.Node
		switch parent := dealias(node); step := step.(type) {
		case string:
			nextKey, next = d.indexes.member(parent, step)
		case int:
			if parent.Kind == yaml.SequenceNode && step >= 0 && step < len(parent.Content) {
				next = parent.Content[step]
			}
		}
		if next == nil {
			break
		}
		key, node = nextKey, next
	}
	return key, node
}

// indexes hold, for each long mapping of a document, where its keys are written.
type indexes struct {
	byMapping memo.Map[*yaml.Node, map[string]int]
}

func (x *indexes) member(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	const long = 64
	if x == nil || mapping.Kind != yaml.MappingNode || len(mapping.Content) < long {
		return member(mapping, name)
	}
	index := x.byMapping.Get(mapping, func() map[string]int {
		index := map[string]int{}
		for i := len(mapping.Content) - 2; i >= 0; i -= 2 {
			if key := dealias(mapping.Content[i]); !isMergeKey(key) {
				index[key.Value] = i
				index[keyName(key, Kubernetes)] = i
			}
		}
		return index
	})
	if i, found := index[name]; found {
		return mapping.Content[i], mapping.Content[i+1]
	}
	return member(mapping, name)
}

// member finds a key in a mapping, or else in what the mapping merges.
func member(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	if mapping.Kind != yaml.MappingNode {
		return nil, nil
	}
	var merged []*yaml.Node
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := dealias(mapping.Content[i]), mapping.Content[i+1]
		switch {
		case isMergeKey(key) && dealias(value).Kind == yaml.SequenceNode:
			merged = append(merged, dealias(value).Content...)
		case isMergeKey(key):
			merged = append(merged, value)
		case key.Value == name || keyName(key, Kubernetes) == name:
			return mapping.Content[i], value
		}
	}
	for _, inherited := range merged {
		if key, value := member(dealias(inherited), name); value != nil {
			return key, value
		}
	}
	return nil, nil
}

func isBlock(node *yaml.Node) bool { return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

// span has an end only where the node's text shows how long it is in the file.
func span(file string, node *yaml.Node) model.Location {
	at := model.Location{File: file, Line: node.Line, Column: node.Column}
	plain := node.Kind == yaml.ScalarNode && node.Anchor == "" && node.Style&yaml.TaggedStyle == 0
	if !plain || isBlock(node) || node.Value == "" || strings.ContainsAny(node.Value, "\n\t\\\"'") {
		return at
	}
	at.EndLine, at.EndColumn = at.Line, at.Column+utf8.RuneCountInString(node.Value)
	if isText(node) {
		at.EndColumn += len(`""`)
	}
	return at
}
