package edit

import (
	"encoding/json"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/hclfile"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

func parseHCL(text []byte) *hclsyntax.Body {
	parsed, diagnostics := hclfile.Parse(text, "")
	if diagnostics.HasErrors() {
		return nil
	}
	return parsed
}

func (e *Editor) inModule(f *file, edit model.Edit) []splice {
	block := blockAt(f.body(), f.start(edit.At))
	switch {
	case block == nil:
		return nil
	case edit.Operation == model.AddMoved:
		return e.addMoved(f, block, edit)
	case edit.Operation == model.KeyByValue:
		return e.keyByValue(f, block)
	case len(edit.Path) == 0:
		return nil
	}
	return f.inBlock(block, edit.Path.Names(), edit)
}

// blockAt returns the block whose header is at an offset, or nil.
func blockAt(body *hclsyntax.Body, offset int) *hclsyntax.Block {
	if body == nil {
		return nil
	}
	block := firstBlock(body, func(block *hclsyntax.Block) bool { return offset < block.Range().End.Byte })
	switch {
	case block == nil || !block.Range().ContainsOffset(offset):
		return nil
	case block.DefRange().ContainsOffset(offset):
		return block
	}
	return blockAt(block.Body, offset)
}

// firstBlock returns the first block that passes a test which all later ones pass too, or nil.
func firstBlock(body *hclsyntax.Body, test func(*hclsyntax.Block) bool) *hclsyntax.Block {
	index := sort.Search(len(body.Blocks), func(i int) bool { return test(body.Blocks[i]) })
	if index == len(body.Blocks) {
		return nil
	}
	return body.Blocks[index]
}

// inBlock sets or extends the argument that names lead to. All but the last are nested blocks.
func (f *file) inBlock(block *hclsyntax.Block, names []string, edit model.Edit) []splice {
	if len(names) == 0 {
		return nil
	}
	nested := slices.IndexFunc(block.Body.Blocks, func(inner *hclsyntax.Block) bool { return inner.Type == names[0] })
	attribute := block.Body.Attributes[names[0]]
	switch {
	case nested >= 0:
		return f.inBlock(block.Body.Blocks[nested], names[1:], edit)
	case attribute == nil:
		return f.addToBlock(block, f.hclLines(names, edit.Value))
	case len(names) > 1:
		return nil
	}
	switch written := attribute.Expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return []splice{replacement(written.Range(), hclValue(edit.Value))}
	case *hclsyntax.TupleConsExpr:
		if edit.Operation == model.Append {
			return []splice{f.appendToTuple(written, edit.Value.([]any))}
		}
	}
	return nil
}

func replacement(at hcl.Range, text string) splice { return splice{at.Start.Byte, at.End.Byte, text} }

func (f *file) hclLines(names []string, value any) []string {
	if len(names) == 1 {
		return []string{names[0] + " = " + hclValue(value)}
	}
	lines := []string{names[0] + " {"}
	for _, line := range f.hclLines(names[1:], value) {
		lines = append(lines, f.hclIndent()+line)
	}
	return append(lines, "}")
}

// hclIndent is one level of the file's indentation.
func (f *file) hclIndent() string {
	for _, block := range f.body().Blocks {
		line := block.OpenBraceRange.Start.Line
		if line < block.CloseBraceRange.Start.Line && f.indent(f.lineStarts[line]) != "" {
			return f.indent(f.lineStarts[line])
		}
	}
	return "  "
}

// addToBlock puts an argument after the block's other arguments, and a nested block at its end.
func (f *file) addToBlock(block *hclsyntax.Block, lines []string) []splice {
	opening, closing := block.OpenBraceRange, block.CloseBraceRange
	outer := f.indent(block.TypeRange.Start.Byte)
	indent := outer + f.hclIndent()
	var last hcl.Range
	for _, attribute := range block.Body.Attributes {
		if attribute.SrcRange.End.Byte > last.End.Byte {
			last = attribute.SrcRange
		}
	}
	isBlock := len(lines) > 1
	if isBlock && len(block.Body.Attributes)+len(block.Body.Blocks) > 0 {
		lines = slices.Insert(lines, 0, "")
	}
	inside := f.text[opening.End.Byte:closing.Start.Byte]
	end := opening.End.Byte + len(strings.TrimRight(inside, " \t\r\n"))
	switch {
	case opening.Start.Line == closing.Start.Line || opening.Start.Line == last.Start.Line:
		// A block on one line can hold only one argument.
		splices := []splice{{end, closing.Start.Byte, f.onNewLines(indent, lines) + f.newline + outer}}
		if end > opening.End.Byte {
			splices = append(splices, splice{opening.End.Byte, opening.End.Byte + len(leadingSpace(inside)), f.newline + indent})
		}
		return splices
	case isBlock:
		return []splice{f.linesAfter(end, indent, lines...)}
	case last.Empty():
		return []splice{f.linesAfter(opening.Start.Byte, indent, lines...)}
	}
	return []splice{f.linesAfter(last.End.Byte-1, f.indent(last.Start.Byte), lines...)}
}

func (f *file) appendToTuple(tuple *hclsyntax.TupleConsExpr, items []any) splice {
	if len(tuple.Exprs) == 0 {
		return insertion(tuple.OpenRange.End.Byte, hclItems(items, ", "))
	}
	last := tuple.Exprs[len(tuple.Exprs)-1].Range()
	separator := ", "
	if last.Start.Line > tuple.OpenRange.Start.Line {
		// Before the last item, so that a comment after it stays with it.
		separator = "," + f.newline + f.indent(last.Start.Byte)
		return insertion(last.Start.Byte, hclItems(items, separator)+separator)
	}
	return insertion(last.End.Byte, separator+hclItems(items, separator))
}

func hclItems(items []any, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = hclValue(item)
	}
	return strings.Join(texts, separator)
}

// hclValue writes a value from JSON on one line.
func hclValue(value any) string {
	switch value := value.(type) {
	case string:
		return string(hclwrite.TokensForValue(cty.StringVal(value)).Bytes())
	case []any:
		return "[" + hclItems(value, ", ") + "]"
	case map[string]any:
		var fields []string
		for _, key := range slices.Sorted(maps.Keys(value)) {
			name := key
			if !hclsyntax.ValidIdentifier(key) {
				name = hclValue(key)
			}
			fields = append(fields, name+" = "+hclValue(value[key]))
		}
		return "{ " + strings.Join(fields, ", ") + " }"
	}
	text, _ := json.Marshal(value)
	return string(text)
}

// realigned adds the changes of white space that keep a block as `tofu fmt` writes it, if it was so before.
func (f *file) realigned(splices []splice) []splice {
	if !f.isHCL() || f.body() == nil {
		return splices
	}
	var all []splice
	for len(splices) > 0 {
		start, end := f.alignedRegion(splices[0].start)
		count := 0
		for count < len(splices) && splices[count].end <= end {
			count++
		}
		if count == 0 {
			return append(all, splices...)
		}
		text, inside := f.text[start:end], shifted(splices[:count], -start)
		edited := apply(text, inside)
		if spaces := spacing(edited, formatted(edited)); len(spaces) > 0 && formatted(text) == text {
			inside = compose(text, inside, spaces)
		}
		all = append(all, shifted(inside, start)...)
		splices = splices[count:]
	}
	return all
}

// alignedRegion returns the lines of the outermost block around an offset, or else the whole text.
func (f *file) alignedRegion(offset int) (start, end int) {
	block := firstBlock(f.body(), func(block *hclsyntax.Block) bool { return offset <= f.lineEnd(block.Range().End.Byte) })
	if block == nil || offset < block.Range().Start.Byte {
		return 0, len(f.text)
	}
	return f.lineStart(block.Range().Start.Byte), f.lineEnd(block.Range().End.Byte)
}

func formatted(text string) string { return string(hclwrite.Format([]byte(text))) }

// spacing returns the splices between two texts that differ only in spaces and tabs.
func spacing(from, to string) []splice {
	var splices []splice
	for i, j := 0, 0; i < len(from) && j < len(to); i, j = i+1, j+1 {
		was, now := leadingSpace(from[i:]), leadingSpace(to[j:])
		if was != now {
			splices = append(splices, splice{i, i + len(was), now})
		}
		i, j = i+len(was), j+len(now)
	}
	return splices
}
