package config

import (
	"regexp"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A Reference is the names at the start of a traversal, without its indexes. Those it lacks are empty.
type Reference [3]string

// ReferenceOf returns the names of a traversal.
func ReferenceOf(traversal hcl.Traversal) Reference {
	reference, count := Reference{traversal.RootName()}, 1
	for _, step := range traversal[1:] {
		if attribute, is := step.(hcl.TraverseAttr); is && count < len(reference) {
			reference[count] = attribute.Name
			count++
		}
	}
	return reference
}

// References lists what one of the module's expressions refers to. The expression may be nil.
func (m *Module) References(expression hclsyntax.Expression) []Reference {
	if expression == nil {
		return nil
	}
	return Derived(m, expression, func() []Reference { return appendReferences(nil, expression) })
}

// References lists what the block refers to, at any depth.
func (b *Block) References() []Reference {
	b.findReferences.Do(func() {
		b.Walk(func(expression hclsyntax.Expression) { b.references = appendReferences(b.references, expression) })
	})
	return b.references
}

func appendReferences(to []Reference, expression hclsyntax.Expression) []Reference {
	for _, traversal := range hclsyntax.Variables(expression) {
		to = append(to, ReferenceOf(traversal))
	}
	return to
}

// Walk visits the expression of each argument, in nested blocks too.
func (b *Block) Walk(visit func(hclsyntax.Expression)) {
	for _, attribute := range b.Attributes {
		visit(attribute.Expr)
	}
	for _, nested := range b.Blocks {
		nested.Walk(visit)
	}
}

// BlockSource returns the text of the expressions in one of the module's blocks.
func (m *Module) BlockSource(block *Block) string {
	var text strings.Builder
	block.Walk(func(expression hclsyntax.Expression) { text.WriteString(m.Loader.Source(expression.Range()) + "\n") })
	return text.String()
}

// Sources lists the constant sources of the module's calls. Those of a file that does not parse are
// found by their look, so that a typo there does not turn the modules that it calls into projects.
func (m *Module) Sources() []string {
	var sources []string
	for _, name := range m.Calls.Names {
		sources = append(sources, m.constantOrDefault(m.Calls.Get(name).Expr("source")))
	}
	if len(m.Problems) == 0 {
		return sources
	}
	for _, name := range m.Files {
		if f := m.Loader.file(name); f.problem != nil {
			for _, match := range sourceLine().FindAllSubmatch(f.text, -1) {
				sources = append(sources, string(match[1]))
			}
		}
	}
	return sources
}

var sourceLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*source\s*=\s*"([^"\n]*)"`) })

// constantOrDefault also reads a source that is made of constant locals and variables' defaults.
func (m *Module) constantOrDefault(expression hclsyntax.Expression) string {
	switch x := expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		if x.Val.Type() == cty.String {
			return x.Val.AsString()
		}
	case *hclsyntax.TemplateExpr:
		var text strings.Builder
		for _, part := range x.Parts {
			text.WriteString(m.constantOrDefault(part))
		}
		return text.String()
	case *hclsyntax.ScopeTraversalExpr:
		r := ReferenceOf(x.Traversal)
		if local := m.Locals.Get(r[1]); r[0] == "local" && local != nil {
			return Constant(local.Expr)
		}
		if variable := m.Variables.Get(r[1]); r[0] == "var" && variable != nil {
			return Constant(variable.Expr("default"))
		}
	}
	return ""
}
