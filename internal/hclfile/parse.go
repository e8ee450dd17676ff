// Package hclfile parses a file of HCL. HCL's parser joins the lines of a heredoc or a template one by one,
// in a time that grows with the square of their number, so this package gives it a long one in pieces.
package hclfile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// minLines is the length of a file below which looking for pieces costs more than it can save.
const minLines = 2000

// Parse returns the same as hclsyntax.ParseConfig.
func Parse(text []byte, name string) (*hclsyntax.Body, hcl.Diagnostics) {
	o := &outline{text: text}
	if heredocs := longHeredocs(text, name); heredocs != nil {
		o = newOutline(text, hcl.InitialPos)
		for _, heredoc := range heredocs {
			o.extract(heredoc, heredoc.indentation(text))
		}
	}
	file, diagnostics := hclsyntax.ParseConfig(o.text, name, hcl.InitialPos)
	body := file.Body.(*hclsyntax.Body)
	o.restore(body, diagnostics)
	return body, diagnostics
}

// ParseTemplate returns the same as hclsyntax.ParseTemplate.
func ParseTemplate(text []byte, name string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	if bytes.Count(text, []byte("\n")) < minLines {
		return hclsyntax.ParseTemplate(text, name, start)
	}
	o := newOutline(text, start)
	if tokens, diagnostics := hclsyntax.LexTemplate(text, name, start); !diagnostics.HasErrors() {
		pieces, _ := piecesOf(tokens, hclsyntax.TokenEOF)
		o.extract(template{pieces: pieces}, 0)
	}
	parsed, diagnostics := hclsyntax.ParseTemplate(o.text, name, start)
	o.restore(parsed, diagnostics)
	return parsed, diagnostics
}

// An outline is a text in which interpolations stand for the pieces that are parsed already.
type outline struct {
	text []byte
	// offset is that of the text in its file.
	offset int
	// parts holds those of each piece, by the offset of the expression that stands for it.
	parts map[int][]hclsyntax.Expression
}

func newOutline(text []byte, start hcl.Pos) *outline {
	return &outline{text: slices.Clone(text), offset: start.Byte, parts: map[int][]hclsyntax.Expression{}}
}

func (o *outline) at(piece hcl.Range) []byte {
	return o.text[piece.Start.Byte-o.offset : piece.End.Byte-o.offset]
}

// extract leaves a piece with an error in the text, for the parser to report as it would in the whole file.
func (o *outline) extract(t template, indent int) {
	for _, piece := range t.pieces {
		parsed, _ := t.parse(o.at(piece), piece, indent)
		if parsed == nil || !o.blank(piece, indent) {
			continue
		}
		o.restore(parsed, nil)
		o.parts[piece.Start.Byte+indent+len("${")] = parsed.Parts
	}
}

// blank overwrites a piece with one interpolation of as many lines and bytes, so that all after it
// keeps its place. It reports whether there was room for that.
func (o *outline) blank(piece hcl.Range, indent int) bool {
	lines := o.at(piece)
	breaks := bytes.Count(lines, []byte("\n"))
	padding := len(lines) - breaks - indent - len("${0}")
	if padding < 0 {
		return false
	}
	copy(lines, strings.Repeat(" ", indent)+"${0"+strings.Repeat(" ", padding)+strings.Repeat("\n", breaks-1)+"}\n")
	return true
}

// restore puts the pieces back into a tree. One with errors may have holes, which cannot be walked.
func (o *outline) restore(root hclsyntax.Node, diagnostics hcl.Diagnostics) {
	if len(o.parts) > 0 && !diagnostics.HasErrors() {
		_ = hclsyntax.Walk(root, o)
	}
}

func (*outline) Enter(hclsyntax.Node) hcl.Diagnostics { return nil }

func (o *outline) Exit(node hclsyntax.Node) hcl.Diagnostics {
	parsed, ok := node.(*hclsyntax.TemplateExpr)
	if !ok {
		return nil
	}
	var parts []hclsyntax.Expression
	for _, part := range parsed.Parts {
		if piece, found := o.parts[part.Range().Start.Byte]; found {
			parts = append(parts, piece...)
		} else {
			parts = append(parts, part)
		}
	}
	parsed.Parts = joinText(parts)
	return nil
}
