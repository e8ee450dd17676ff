package lsp

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/iac-advisor/iac-advisor/analyze"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// pathOf returns "" for a document that is no file, such as an untitled one.
func pathOf(document protocol.DocumentURI) string {
	if parsed, err := url.ParseRequestURI(string(document)); err != nil || parsed.Scheme != uri.FileScheme || parsed.Path == "" {
		return ""
	}
	return filepath.Clean(document.Filename())
}

// A converter turns our places, which count code points from 1, into the protocol's, which count
// UTF-16 units from 0.
type converter struct {
	documents map[string]document
	lines     map[string][]string
}

func (w *worker) converter() *converter { return &converter{w.documents, map[string][]string{}} }

// uriOf keeps the editor's own spelling for an open file.
func (c *converter) uriOf(path string) protocol.DocumentURI {
	if open, found := c.documents[path]; found {
		return open.uri
	}
	return uri.File(path)
}

func (c *converter) linesOf(path string) []string {
	if c.lines[path] == nil {
		open, found := c.documents[path]
		if !found {
			open.text, _ = os.ReadFile(path)
		}
		c.lines[path] = strings.Split(strings.ReplaceAll(string(source.Decode(open.text)), "\r\n", "\n"), "\n")
	}
	return c.lines[path]
}

// position stays inside the file: a line of the base may be past its end.
func (c *converter) position(path string, line, column int) protocol.Position {
	lines := c.linesOf(path)
	index := min(max(line, 1), len(lines)) - 1
	text := []rune(lines[index])
	before := text[:min(max(column, 1)-1, len(text))]
	return protocol.Position{Line: uint32(index), Character: uint32(len(utf16.Encode(before)))}
}

// rangeOf takes a place with no end to the end of its line.
func (c *converter) rangeOf(at analyze.Location) protocol.Range {
	if at.EndLine == 0 {
		at.EndLine, at.EndColumn = at.Line, source.MaxFileSize
	}
	return protocol.Range{Start: c.position(at.File, at.Line, at.Column), End: c.position(at.File, at.EndLine, at.EndColumn)}
}

func (c *converter) location(path string, at protocol.Position) analyze.Location {
	location := analyze.Location{File: path, Line: int(at.Line) + 1, Column: 1}
	if lines := c.linesOf(path); int(at.Line) < len(lines) {
		units := utf16.Encode([]rune(lines[at.Line]))
		location.Column += len(utf16.Decode(units[:min(int(at.Character), len(units))]))
	}
	return location
}
