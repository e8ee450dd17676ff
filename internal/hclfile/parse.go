// Package hclfile parses a file of HCL. HCL's parser joins the lines of a heredoc one by one, in a
// time that grows with the square of their number, so this package gives it a long one in pieces.
package hclfile

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// minLines is the length of a file below which looking for heredocs costs more than it can save.
const minLines = 2000

// Parse returns the same as hclsyntax.ParseConfig.
func Parse(text []byte, name string) (*hclsyntax.Body, hcl.Diagnostics) {
	// The parts of the long heredocs, by the offset of their opening marker.
	parts := map[int][]hclsyntax.Expression{}
	rest := text
	for _, h := range longHeredocs(text, name) {
		parsed, ok := h.parse()
		if !ok {
			// The parser is to report the error as it would in the whole file.
			continue
		}
		if len(parts) == 0 {
			rest = slices.Clone(text)
		}
		if blank(rest[h.open.Range.End.Byte:h.close.Range.Start.Byte]) {
			parts[h.open.Range.Start.Byte] = parsed
		}
	}
	file, diagnostics := hclsyntax.ParseConfig(rest, name, hcl.InitialPos)
	body := file.Body.(*hclsyntax.Body)
	switch {
	case len(parts) == 0:
	case diagnostics.HasErrors():
		// A body with errors may have holes, which cannot be walked.
	default:
		_ = hclsyntax.Walk(body, restorer(parts))
	}
	return body, diagnostics
}

// blank overwrites the lines of a heredoc with one interpolation of as many lines and bytes, so
// that all after it keeps its place. It reports whether there was room for that.
func blank(lines []byte) bool {
	breaks := bytes.Count(lines, []byte("\n"))
	padding := len(lines) - breaks - len("${0}")
	if padding < 0 {
		return false
	}
	copy(lines, slices.Concat([]byte("${0"), bytes.Repeat([]byte(" "), padding), bytes.Repeat([]byte("\n"), breaks-1), []byte("}\n")))
	return true
}

// A restorer gives the blanked heredocs their parts.
type restorer map[int][]hclsyntax.Expression

func (restorer) Enter(hclsyntax.Node) hcl.Diagnostics { return nil }

func (r restorer) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if template, ok := node.(*hclsyntax.TemplateExpr); ok && r[template.SrcRange.Start.Byte] != nil {
		template.Parts = r[template.SrcRange.Start.Byte]
	}
	return nil
}
