// Package config reads OpenTofu's files into modules, with JSON and overrides folded into one syntax.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/memo"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A Problem is why a file or a module cannot be evaluated.
type Problem struct {
	At      hcl.Range
	Message string
	// Limit says that the file was not read, so that nothing is known to be wrong with it.
	Limit bool
	// Encrypted says that the file was not read for want of its key.
	Encrypted bool
}

// A Loader reads the modules of one tree, each once. It is safe for concurrent use.
type Loader struct {
	Tree *source.Tree
	// foreign marks a tree of other people's modules, at which no finding points.
	foreign bool
	// The loader of an assembled module also reads the user's own files, and those that the module is made of.
	own       *Loader
	assembled map[string]File

	*loaded
}

// loaded is what the views of one loader share.
type loaded struct {
	files     source.Cache[*file]
	modules   source.Cache[*Module]
	templates memo.Map[string, parsedTemplate]
	pulumi    bool
	// deep is set for a shallow loader, to what it was made from.
	deep *loaded
}

// foreignPrefix starts the file names in the ranges of other people's modules. No path holds it.
const foreignPrefix = "\x00"

// NewLoader returns a loader for the user's own files.
func NewLoader(tree *source.Tree) *Loader { return &Loader{Tree: tree, loaded: &loaded{}} }

// NewForeignLoader returns a loader for installed or downloaded modules.
func NewForeignLoader(tree *source.Tree) *Loader {
	return &Loader{Tree: tree, foreign: true, loaded: &loaded{}}
}

// Through returns the loader reading through another view of its tree, such as one that records.
func (l *Loader) Through(view *source.Tree) *Loader {
	return &Loader{Tree: view, foreign: l.foreign, loaded: l.loaded}
}

// Own reports whether a range is in one of the user's own files.
func Own(at hcl.Range) bool {
	return at.Filename != "" && !strings.HasPrefix(at.Filename, foreignPrefix)
}

type file struct {
	body *hclsyntax.Body
	// blocks are those of the body.
	blocks  []*Block
	problem *Problem
	text    []byte
	// lineStarts is nil for a file in which a byte is always a column.
	lineStarts []int
	// template is what a generated file was made from, and templateLines has its line for each of the file's.
	template      hcl.Range
	templateLines []int
	// refusedEncoding names the file's encoding if the real tools cannot read it.
	refusedEncoding string
}

func newFile(text []byte, body *hclsyntax.Body, problem *Problem) *file {
	f := &file{text: text, lineStarts: lineStarts(text), body: body, problem: problem}
	if problem == nil {
		for _, block := range body.Blocks {
			f.blocks = append(f.blocks, newBlock(block))
		}
	}
	return f
}

// label is the name that a file has in ranges.
func (l *Loader) label(name string) string {
	if l.foreign {
		return foreignPrefix + name
	}
	return name
}

func (l *Loader) file(name string) *file {
	return l.files.Get(l.Tree, name, func(tree *source.Tree) *file {
		if l.deep != nil {
			return l.Through(tree).shallowFile(name)
		}
		label := l.label(name)
		content, err := tree.Read(name)
		var text []byte
		if err == nil {
			text, err = source.TextOf(content)
		}
		if err != nil {
			return &file{problem: &Problem{
				At: hcl.Range{Filename: label}, Message: "the file cannot be read: " + err.Error(),
				Limit: true, Encrypted: errors.Is(err, source.ErrEncrypted),
			}}
		}
		f := source.Parsed(tree, label, text, func() file {
			body, problem := parse(label, text)
			return *newFile(text, body, problem)
		})
		f.refusedEncoding = refusedEncoding(name, content)
		return &f
	})
}

func refusedEncoding(name string, content []byte) string {
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe")), bytes.HasPrefix(content, []byte("\xfe\xff")):
		return "UTF-16"
	case bytes.HasPrefix(content, []byte("\uFEFF")) && strings.HasSuffix(name, ".json"):
		return "UTF-8 with a byte order mark"
	}
	return ""
}

// RefusedEncoding names a file's encoding if the real tools cannot read it, and is otherwise empty.
func (l *Loader) RefusedEncoding(name string) string { return l.file(name).refusedEncoding }

// Body returns the content of a file of arguments, such as tfvars or a lock file.
func (l *Loader) Body(name string) (*hclsyntax.Body, *Problem) {
	f := l.file(name)
	return f.body, f.problem
}

// ParseOutside reads a file of arguments that is outside the repository.
func ParseOutside(name string, content []byte) (*hclsyntax.Body, error) {
	body, problem := parse(foreignPrefix+name, source.Decode(content))
	if problem != nil {
		return nil, errors.New(problem.Message)
	}
	return body, nil
}

func lineStarts(text []byte) []int {
	if !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf || c == '\t' || c == '\r' }) {
		return nil
	}
	starts := []int{0}
	for i, c := range text {
		if c == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// Locate turns a range into a location, which is empty if the range is not in the user's own files.
// HCL counts columns in graphemes, and two for a tab in JSON, so they are counted again here.
func (l *Loader) Locate(at hcl.Range) model.Location {
	if !Own(at) {
		return model.Location{}
	}
	f := l.file(at.Filename)
	if f.template.Filename != "" {
		return l.locateGenerated(f, at)
	}
	location := model.Location{File: at.Filename}
	location.Line, location.Column = f.position(at.Start)
	location.EndLine, location.EndColumn = f.position(at.End)
	return location
}

func (f *file) position(pos hcl.Pos) (line, column int) {
	if f.lineStarts == nil || pos.Line == 0 {
		return pos.Line, pos.Column
	}
	offset := min(pos.Byte, len(f.text))
	line, _ = slices.BinarySearch(f.lineStarts, offset+1)
	return line, 1 + utf8.RuneCount(f.text[f.lineStarts[line-1]:offset])
}

// Source returns the text of a range in the loader's tree.
func (l *Loader) Source(at hcl.Range) string {
	if part, found := l.assembled[at.Filename]; found {
		return part.Loader.Source(at)
	}
	if l.own != nil && Own(at) {
		return l.own.Source(at)
	}
	return string(at.SliceBytes(l.file(strings.TrimPrefix(at.Filename, foreignPrefix)).text))
}

// Line returns the text of a line of one of the tree's files, without its ending.
func (l *Loader) Line(name string, number int) string {
	for line := range bytes.Lines(l.file(name).text) {
		number--
		if number == 0 {
			return string(bytes.TrimRight(line, "\r\n"))
		}
	}
	return ""
}

// Position spells the start of a range as file:line.
func Position(at hcl.Range) string {
	return fmt.Sprintf("%s:%d", displayName(at.Filename), at.Start.Line)
}
