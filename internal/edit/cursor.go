package edit

import (
	"fmt"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/ignore"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// ArgumentAt returns the line at which the outermost HCL block around a place starts, or 0, and the
// path from there to the argument or nested block at the place. Each nested block has an index.
func ArgumentAt(text []byte, at model.Location) (blockLine int, path model.Path) {
	f := newFile(at.File, text)
	if !f.isHCL() || f.body() == nil || at.Line < 1 {
		return 0, nil
	}
	offset := f.start(at)
	around := func(block *hclsyntax.Block) bool { return block.Range().ContainsOffset(offset) }
	index := slices.IndexFunc(f.body().Blocks, around)
	if index < 0 {
		return 0, nil
	}
	block := f.body().Blocks[index]
	blockLine = block.TypeRange.Start.Line
	for {
		for name, attribute := range block.Body.Attributes {
			if attribute.SrcRange.ContainsOffset(offset) {
				return blockLine, path.Child(name)
			}
		}
		siblings := block.Body.Blocks
		index := slices.IndexFunc(siblings, around)
		if index < 0 {
			return blockLine, path
		}
		block = siblings[index]
		// The blocks that a dynamic one makes are one field.
		if block.Type == "dynamic" && len(block.Labels) == 1 {
			return blockLine, path.Child(block.Labels[0])
		}
		earlier := slices.DeleteFunc(slices.Clone(siblings[:index]), func(other *hclsyntax.Block) bool { return other.Type != block.Type })
		path = path.Child(block.Type, len(earlier))
	}
}

// IgnoreComment returns the edit that silences a rule on a line. It fails for a language with no comments.
func IgnoreComment(name string, text []byte, line int, rule string) (model.TextEdit, bool) {
	f := newFile(name, text)
	opener := "#"
	switch path.Ext(name) {
	case ".json":
		return model.TextEdit{}, false
	case ".ts", ".mts", ".js", ".mjs", ".cjs", ".go", ".cs", ".fs", ".java":
		opener = "//"
	}
	line = f.outsideHeredoc(min(max(line, 1), len(f.lineStarts)))
	comment := fmt.Sprintf("%s%s %s %s TODO: say why%s", f.indent(f.lineStarts[line-1]), opener, ignore.Marker, rule, f.newline)
	return model.TextEdit{Location: model.Location{File: name, Line: line, Column: 1, EndLine: line, EndColumn: 1}, Text: comment}, true
}

// outsideHeredoc returns the line itself, or the one that opens the heredoc around it, in which a comment would be text.
func (f *file) outsideHeredoc(line int) int {
	if !f.isHCL() || f.body() == nil {
		return line
	}
	_ = hclsyntax.VisitAll(f.body(), func(node hclsyntax.Node) hcl.Diagnostics {
		if _, isText := node.(*hclsyntax.TemplateExpr); isText && node.Range().Start.Line < line && line <= node.Range().End.Line {
			line = node.Range().Start.Line
		}
		return nil
	})
	return line
}
