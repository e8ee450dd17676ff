// Package yamldoc reads YAML and JSON into plain values that remember where they were written.
package yamldoc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Dialect decides what an unquoted scalar means.
type Dialect int

const (
	// Core is YAML 1.2, in which only true and false are booleans.
	Core Dialect = iota
	// Kubernetes is YAML 1.1 as kubectl reads it: yes, no, on, off, y and n are booleans too.
	Kubernetes
	// Helm is Kubernetes, except that the last of two equal keys counts.
	Helm
)

// An Error is a fault at a place in a file.
type Error struct {
	Location model.Location
	Message  string
}

func (e *Error) Error() string { return e.Location.String() + ": " + e.Message }

// A Doc is a value in a file: a whole document, or a part of one.
type Doc struct {
	// Value holds nil, bool, string, int64, float64, []any and map[string]any, with aliases and
	// merge keys expanded into copies.
	Value any

	file      string
	key, node *yaml.Node
	// text is set if node has lost its content, which is then parsed again on demand.
	text *Document
	// indexes may be nil.
	indexes *indexes
	// origin and move are set for a value that a tool made from other files.
	origin func(model.Path) (*Doc, model.Path)
	move   func(model.Location) model.Location
}

// Parse reads a stream of UTF-8 documents and leaves out the empty ones. A fault costs only the
// document that holds it.
func Parse(file string, text []byte, dialect Dialect) ([]*Doc, []*Error) {
	return parse(file, text, dialect, 0)
}

// ParseCompact is Parse for documents that are kept by the thousand. A short one takes far less
// memory, and is parsed again each time that the place of a part of it is asked for.
func ParseCompact(file string, text []byte, dialect Dialect) ([]*Doc, []*Error) {
	const short = 1024
	return parse(file, text, dialect, short)
}

func parse(file string, text []byte, dialect Dialect, compactBelow int) ([]*Doc, []*Error) {
	if countMarks(text) > maxMarks {
		message := fmt.Sprintf("the file has more than the limit of %d keys and items", maxMarks)
		return nil, []*Error{{model.Location{File: file, Line: 1, Column: 1}, message}}
	}
	var docs []*Doc
	var faults []*Error
	budget := &budget{left: max(minExpansion, len(text))}
	for _, part := range Split(jsonAsYAML(text)) {
		node, fault := parseNode(file, part)
		if node != nil {
			decoder := decoder{file: file, dialect: dialect, budget: budget}
			decoder.checkSpaces(node, false)
			value := decoder.value(node, 0)
			fault = decoder.fault
			if fault == nil && value != nil {
				doc := &Doc{Value: value, file: file, node: node}
				if len(part.Text) < compactBelow {
					doc.text = &Document{bytes.Clone(part.Text), part.Line}
					node.Content = nil
				} else {
					doc.indexes = &indexes{}
				}
				docs = append(docs, doc)
			}
		}
		if fault != nil {
			faults = append(faults, fault)
		}
	}
	return docs, faults
}

// countMarks counts what may start a key or an item. The parser needs some hundred bytes for each,
// so a file of short values would take gigabytes before any of it could be counted exactly.
func countMarks(text []byte) int {
	count := 0
	for _, mark := range []string{",", ":", "- ", "-\n", "-\r", "? ", "?\n", "?\r", "[", "{"} {
		count += bytes.Count(text, []byte(mark))
	}
	return count
}

// ParseOne reads a file that holds at most one document. An empty file gives a nil Value.
func ParseOne(file string, text []byte, dialect Dialect) (*Doc, *Error) {
	docs, faults := Parse(file, text, dialect)
	switch {
	case len(faults) > 0:
		return nil, faults[0]
	case len(docs) > 1:
		return nil, &Error{docs[1].Locate(nil), "a second document begins here, but the file may hold only one"}
	case len(docs) == 0:
		return Unplaced(file, nil), nil
	}
	return docs[0], nil
}

// A Document is the text of one document of a stream.
type Document struct {
	Text []byte
	// Line is the number of its first line in the stream.
	Line int
}

// Split cuts a stream into its documents, whether or not they parse. YAML allows a document marker
// inside no scalar.
func Split(text []byte) []Document {
	documents := []Document{{Line: 1}}
	line, directive := 1, false
	for content := range bytes.Lines(text) {
		rest, marked := bytes.CutPrefix(content, []byte("---"))
		if marked && (len(rest) == 0 || bytes.ContainsAny(rest[:1], " \t\r\n")) {
			if !directive {
				text = text[len(documents[len(documents)-1].Text):]
				documents = append(documents, Document{Line: line})
			}
			directive = false
		} else if bytes.HasPrefix(content, []byte("%YAML")) || bytes.HasPrefix(content, []byte("%TAG")) {
			directive = true
		}
		last := &documents[len(documents)-1]
		last.Text = text[:len(last.Text)+len(content)]
		line++
	}
	return documents
}

func parseNode(file string, part Document) (*yaml.Node, *Error) {
	var document yaml.Node
	loader, err := yaml.NewLoader(bytes.NewReader(part.Text), yaml.WithV3Defaults())
	if err == nil {
		err = loader.Load(&document)
	}
	if errors.Is(err, io.EOF) || err == nil && len(document.Content) == 0 {
		return nil, nil
	}
	if err != nil {
		fault := describe(file, part, err)
		return nil, cmp.Or(oddSpaceBefore(file, part, fault.Location.Line), fault)
	}
	shift(&document, part.Line-1)
	return document.Content[0], nil
}

func describe(file string, part Document, err error) *Error {
	fault := &Error{model.Location{File: file, Line: part.Line, Column: 1}, err.Error()}
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fault
	}
	fault.Message = load.Message
	// The parser quotes the name, which is as often a password.
	if strings.HasPrefix(load.Message, "unknown anchor") {
		fault.Message = "this alias has no anchor: a text that starts with * needs quotes"
	}
	mark := load.Mark
	// An unclosed quote or bracket is noticed at the end of the text, far from the fault.
	if lines := bytes.Count(bytes.TrimRight(part.Text, "\r\n"), []byte("\n")) + 1; mark.Line > lines {
		mark = load.ContextMark
		mark.Line = min(mark.Line, lines)
	}
	// So is a key that lacks its colon, at the next token.
	if load.ContextMsg == "while scanning a simple key" {
		mark = load.ContextMark
	}
	if mark.Line > 0 {
		fault.Location.Line, fault.Location.Column = part.Line-1+mark.Line, max(mark.Column, 1)
	}
	if load.ContextMsg != "" && load.ContextMark.Line > 0 {
		fault.Message += fmt.Sprintf(" (%s that starts on line %d)", load.ContextMsg, part.Line-1+load.ContextMark.Line)
	}
	return fault
}

func shift(node *yaml.Node, lines int) {
	node.Line += lines
	for _, child := range node.Content {
		shift(child, lines)
	}
}
