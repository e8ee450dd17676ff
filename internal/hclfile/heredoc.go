package hclfile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

const pieceLines = 200

// A heredoc is a long one, with the places where it can be cut.
type heredoc struct {
	text        []byte
	open, close hclsyntax.Token
	// cuts run from the start of its first line to that of its closing marker.
	cuts []hcl.Pos
}

func longHeredocs(text []byte, name string) []*heredoc {
	if bytes.Count(text, []byte("\n")) < minLines || !bytes.Contains(text, []byte("<<")) {
		return nil
	}
	tokens, diagnostics := hclsyntax.LexConfig(text, name, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil
	}
	var found []*heredoc
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Type != hclsyntax.TokenOHeredoc {
			continue
		}
		cuts, end := cutsOf(tokens[i:])
		if len(cuts) > 2 {
			found = append(found, &heredoc{text: text, open: tokens[i], close: tokens[i+end], cuts: cuts})
		}
		i += end
	}
	return found
}

// cutsOf returns the cuts of the heredoc that the tokens start with, and the index of its end.
// Each cut is between two lines of plain text, outside all interpolations and directives.
func cutsOf(tokens hclsyntax.Tokens) (cuts []hcl.Pos, end int) {
	cuts = []hcl.Pos{tokens[0].Range.End}
	sequences, directives := 0, 0
	for i := 1; i < len(tokens)-1; i++ {
		switch token := tokens[i]; token.Type {
		case hclsyntax.TokenTemplateInterp:
			sequences++
		case hclsyntax.TokenTemplateControl:
			sequences++
			directives += DirectiveDepth(tokens[i+1])
		case hclsyntax.TokenTemplateSeqEnd:
			sequences--
		case hclsyntax.TokenCHeredoc:
			if sequences == 0 {
				return append(cuts, token.Range.Start), i
			}
		case hclsyntax.TokenStringLit:
			due := token.Range.Start.Line >= cuts[len(cuts)-1].Line+pieceLines
			if due && sequences == 0 && directives == 0 && endsLine(tokens[i-2], tokens[i-1]) {
				cuts = append(cuts, token.Range.Start)
			}
		}
	}
	return nil, len(tokens)
}

// endsLine reports whether a token is text with a line break that no ~ before it strips.
func endsLine(before, token hclsyntax.Token) bool {
	return token.Type == hclsyntax.TokenStringLit && bytes.HasSuffix(token.Bytes, []byte("\n")) && string(before.Bytes) != "~}"
}

// DirectiveDepth returns by how much the keyword of a template's directive changes their nesting.
func DirectiveDepth(keyword hclsyntax.Token) int {
	switch string(keyword.Bytes) {
	case "endif", "endfor":
		return -1
	case "else":
		return 0
	}
	return 1
}

// parse returns the parts of the whole heredoc, or false if a piece has an error.
func (h *heredoc) parse() ([]hclsyntax.Expression, bool) {
	pieces := len(h.cuts) - 1
	// Each piece must lose the same indentation, which is the least that any would lose.
	indent := 0
	if bytes.HasPrefix(h.open.Bytes, []byte("<<-")) {
		indent = h.cuts[pieces].Byte - h.cuts[0].Byte
	}
	for i := 0; i < pieces && indent > 0; i++ {
		_, indent = h.parsePiece(i, indent)
	}
	var parts []hclsyntax.Expression
	for i := range pieces {
		parsed, _ := h.parsePiece(i, indent)
		if parsed == nil {
			return nil, false
		}
		parts = append(parts, parsed...)
	}
	return joinText(parts), true
}

// parsePiece parses a piece as a heredoc of its own. An added last line keeps it from losing more
// than some indentation, and shows how much it lost. The parts are nil after an error.
func (h *heredoc) parsePiece(i, indent int) (parts []hclsyntax.Expression, lost int) {
	from, to := h.cuts[i], h.cuts[i+1]
	// The blank line is for a ~ at the piece's end to strip.
	added := "\n" + strings.Repeat(" ", indent) + ".\n"
	text := slices.Concat(h.open.Bytes, h.text[from.Byte:to.Byte], []byte(added), h.close.Bytes, []byte("\n"))
	start := hcl.Pos{Line: from.Line - 1, Column: 1, Byte: from.Byte - len(h.open.Bytes)}
	parsed, diagnostics := hclsyntax.ParseExpression(text, h.open.Range.Filename, start)
	template, ok := parsed.(*hclsyntax.TemplateExpr)
	if !ok || diagnostics.HasErrors() {
		return nil, 0
	}
	last := asText(template.Parts[len(template.Parts)-1])
	withIndent := strings.TrimSuffix(last.Val.AsString(), ".\n")
	withBreak := strings.TrimRight(withIndent, " ")
	last.Val = cty.StringVal(strings.TrimSuffix(withBreak, "\n"))
	last.SrcRange.End = to
	return template.Parts, indent - (len(withIndent) - len(withBreak))
}

// asText returns nil for a part that is not plain text, even if it is an interpolated constant.
func asText(part hclsyntax.Expression) *hclsyntax.LiteralValueExpr {
	if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
		return literal
	}
	return nil
}

// joinText makes one part of each run of plain text.
func joinText(parts []hclsyntax.Expression) []hclsyntax.Expression {
	var joined []hclsyntax.Expression
	for i := 0; i < len(parts); i++ {
		joined = append(joined, parts[i])
		first := asText(parts[i])
		if first == nil {
			continue
		}
		texts := []string{first.Val.AsString()}
		for ; i+1 < len(parts) && asText(parts[i+1]) != nil; i++ {
			next := asText(parts[i+1])
			texts = append(texts, next.Val.AsString())
			first.SrcRange.End = next.SrcRange.End
		}
		first.Val = cty.StringVal(strings.Join(texts, ""))
	}
	return joined
}
