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

// A template is a long heredoc, or a long template file, which has no markers.
type template struct {
	open, close hclsyntax.Token
	// pieces has those inside a directive before the one around it.
	pieces []hcl.Range
}

func longHeredocs(text []byte, name string) []template {
	if bytes.Count(text, []byte("\n")) < minLines || !bytes.Contains(text, []byte("<<")) {
		return nil
	}
	tokens, diagnostics := hclsyntax.LexConfig(text, name, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil
	}
	var found []template
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Type != hclsyntax.TokenOHeredoc {
			continue
		}
		pieces, end := piecesOf(tokens[i:], hclsyntax.TokenCHeredoc)
		if len(pieces) > 0 {
			found = append(found, template{open: tokens[i], close: tokens[i+end], pieces: pieces})
		}
		i += end
	}
	return found
}

// piecesOf returns the pieces of the template that the tokens start with, and the index of its end.
// A piece starts and ends between two lines of plain text, in the same branch of the same directive.
func piecesOf(tokens hclsyntax.Tokens, last hclsyntax.TokenType) (pieces []hcl.Range, end int) {
	// starts holds where the next piece starts, if that is known, outside all directives and in each open one.
	starts := []hcl.Pos{{}}
	sequences := 0
	for i, token := range tokens {
		start := &starts[len(starts)-1]
		switch {
		case token.Type == hclsyntax.TokenTemplateInterp, token.Type == hclsyntax.TokenTemplateControl:
			sequences++
		case token.Type == hclsyntax.TokenTemplateSeqEnd:
			sequences--
		case sequences == 1 && tokens[i-1].Type == hclsyntax.TokenTemplateControl:
			outer := len(starts) - 1 + DirectiveDepth(token)
			if outer < 0 {
				return nil, len(tokens)
			}
			if outer < len(starts)-1 {
				starts = starts[:outer+1]
			} else {
				starts = append(starts[:outer], hcl.Pos{})
			}
		case sequences > 0:
		case token.Type == last:
			return pieces, i
		case i < 2 || !startsLine(token) || !endsLine(tokens[i-2], tokens[i-1]):
		case start.Line == 0:
			*start = token.Range.Start
		case token.Range.Start.Line >= start.Line+pieceLines:
			pieces = append(pieces, hcl.Range{Filename: token.Range.Filename, Start: *start, End: token.Range.Start})
			*start = token.Range.Start
		}
	}
	return nil, len(tokens)
}

// startsLine reports whether a token is text that the parser would keep at the start of a file.
func startsLine(token hclsyntax.Token) bool {
	return token.Type == hclsyntax.TokenStringLit && !bytes.HasPrefix(token.Bytes, []byte("\ufeff"))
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

// indentation returns what each line of a heredoc loses, which is the least that any piece would lose.
func (t template) indentation(text []byte) int {
	if !bytes.HasPrefix(t.open.Bytes, []byte("<<-")) {
		return 0
	}
	whole := hcl.Range{Start: t.open.Range.End, End: t.close.Range.Start}
	trial := newOutline(whole.SliceBytes(text), whole.Start)
	indent := len(trial.text)
	for _, piece := range append(slices.Clip(t.pieces), whole) {
		if indent > 0 {
			_, indent = t.parse(trial.at(piece), piece, indent)
			trial.blank(piece, indent)
		}
	}
	return indent
}

// parse parses a piece as a template of its own, and leaves out its last line break. An added line keeps
// it from losing more than some indentation, and shows how much it lost. The result is nil after an error.
func (t template) parse(lines []byte, piece hcl.Range, indent int) (parsed *hclsyntax.TemplateExpr, lost int) {
	// The blank line is for a ~ at the piece's end to strip.
	text := slices.Concat(lines, []byte("\n"+strings.Repeat(" ", indent)+".\n"))
	parse, start := hclsyntax.ParseTemplate, piece.Start
	if t.open.Bytes != nil {
		text = slices.Concat(t.open.Bytes, text, t.close.Bytes, []byte("\n"))
		parse, start = hclsyntax.ParseExpression, hcl.Pos{Line: start.Line - 1, Column: 1, Byte: start.Byte - len(t.open.Bytes)}
	}
	expression, diagnostics := parse(text, piece.Filename, start)
	parsed, ok := expression.(*hclsyntax.TemplateExpr)
	if !ok || diagnostics.HasErrors() {
		return nil, 0
	}
	last := asText(parsed.Parts[len(parsed.Parts)-1])
	withIndent := strings.TrimSuffix(last.Val.AsString(), ".\n")
	withBreaks := strings.TrimRight(withIndent, " ")
	last.Val = cty.StringVal(strings.TrimSuffix(withBreaks, "\n\n"))
	return parsed, indent - (len(withIndent) - len(withBreaks))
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
