package edit

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// addMoved checks the block, because the place of what is in someone else's module is that of the module's call.
func (e *Editor) addMoved(f *file, block *hclsyntax.Block, edit model.Edit) []splice {
	rest, named := strings.CutPrefix(edit.To+".", addressOf(block))
	if !named || !strings.ContainsAny(rest[:1], ".[") || !e.allowsMoved(f) {
		return nil
	}
	indent := f.hclIndent()
	return []splice{f.linesAfter(block.Range().End.Byte, "", "", "moved {", indent+"from = "+edit.From, indent+"to   = "+edit.To, "}")}
}

func addressOf(block *hclsyntax.Block) string {
	return strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")
}

// moduleOf returns the texts of the module that a file belongs to.
func (e *Editor) moduleOf(f *file) []string {
	var texts []string
	dir := path.Dir(f.name)
	for _, name := range e.tree.Under(dir) {
		if ext := path.Ext(strings.TrimSuffix(name, ".json")); path.Dir(name) == dir && (ext == ".tf" || ext == ".tofu") {
			text, _ := e.tree.Text(name)
			texts = append(texts, string(text))
		}
	}
	return texts
}

// allowsMoved is false for a module that requires a release before 1.1, which has no moved blocks.
func (e *Editor) allowsMoved(f *file) bool {
	dir := path.Dir(f.name)
	if _, known := e.movable[dir]; !known {
		e.movable[dir] = !slices.ContainsFunc(e.moduleOf(f), requiresOldRelease)
	}
	return e.movable[dir]
}

func requiresOldRelease(text string) bool {
	if !strings.Contains(text, "required_version") {
		return false
	}
	body := parseHCL([]byte(text))
	return body != nil && slices.ContainsFunc(body.Blocks, func(block *hclsyntax.Block) bool {
		attribute := block.Body.Attributes["required_version"]
		if block.Type != "terraform" || attribute == nil {
			return false
		}
		written, _ := attribute.Expr.Value(nil)
		return written.Type() == cty.String && written.IsKnown() && !written.IsNull() && endsBeforeMoved(written.AsString())
	})
}

// endsBeforeMoved reports whether a constraint has an upper bound that leaves out 1.1 and all after it.
func endsBeforeMoved(constraint string) bool {
	first := version.Must(version.NewVersion("1.1.0"))
	parts, _ := version.NewConstraint(constraint)
	return slices.ContainsFunc(parts, func(part *version.Constraint) bool {
		bound, err := version.NewVersion(strings.TrimLeft(part.String(), "<>=!~ "))
		return err == nil && bound.LessThanOrEqual(first) && !part.Check(first) && !strings.ContainsAny(part.String(), "!") &&
			!strings.HasPrefix(strings.TrimSpace(part.String()), ">")
	})
}

// keyByValue rewrites count = length(LIST) if the index serves only to pick from that list. It leaves
// a block that the module refers to, since its instances change from a list into a map.
func (e *Editor) keyByValue(f *file, block *hclsyntax.Block) []splice {
	count := block.Body.Attributes["count"]
	if count == nil || block.Type != "resource" || !e.allowsMoved(f) {
		return nil
	}
	length, isCall := count.Expr.(*hclsyntax.FunctionCallExpr)
	isReferredTo := slices.ContainsFunc(e.moduleOf(f), func(text string) bool {
		return len((&file{text: text}).findWord(addressOf(block), 0, len(text))) > 0
	})
	if !isCall || length.Name != "length" || len(length.Args) != 1 || isReferredTo {
		return nil
	}
	list := f.source(length.Args[0])
	splices := []splice{replacement(count.NameRange, "for_each"), replacement(length.NameRange, "toset")}
	uses, picks := 0, 0
	_ = hclsyntax.VisitAll(block.Body, func(node hclsyntax.Node) hcl.Diagnostics {
		if _, isReference := node.(*hclsyntax.ScopeTraversalExpr); isReference && f.source(node) == "count.index" {
			uses++
		}
		if f.picksFrom(node, list) {
			picks++
			splices = append(splices, replacement(node.Range(), "each.value"))
		}
		return nil
	})
	if picks == 0 || picks != uses {
		return nil
	}
	return splices
}

// picksFrom reports whether a node is LIST[count.index] or element(LIST, count.index).
func (f *file) picksFrom(node hclsyntax.Node, list string) bool {
	switch node := node.(type) {
	case *hclsyntax.IndexExpr:
		return f.source(node.Collection) == list && f.source(node.Key) == "count.index"
	case *hclsyntax.FunctionCallExpr:
		return node.Name == "element" && len(node.Args) == 2 && f.source(node.Args[0]) == list && f.source(node.Args[1]) == "count.index"
	}
	return false
}

func (f *file) source(node hclsyntax.Node) string {
	return f.text[node.Range().Start.Byte:node.Range().End.Byte]
}
