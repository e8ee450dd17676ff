package tofu_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/rogpeppe/go-internal/txtar"
)

// A mutation replaces one range of a file. It may or may not make the configuration invalid.
type mutation struct {
	at   hcl.Range
	text string
}

// A mutator lists the mutations of a configuration, by kind. It knows HCL's syntax, and nothing of what is valid.
type mutator struct {
	random *rand.Rand
	byKind map[string][]mutation
	// text, references and arguments are those of the file being read.
	text                  []byte
	references, arguments []string
}

var (
	otherValues    = []string{`"text"`, `""`, "7", "-1", "1.5", "true", "null", "[]", `["a"]`, "{}", "{ a = 1 }"}
	otherFunctions = []string{"length", "toset", "keys", "join", "concat", "merge", "lookup", "tonumber", "flatten", "sensitive"}
	otherSteps     = []string{"[0]", "[9]", `["a"]`, ".id", "[*]"}
	metaArguments  = []string{"count = 0", "count = 2", `for_each = toset(["a"])`, `for_each = ["a"]`}
)

// mutate returns the files with one mutation, and says what that was. It leaves providers.tf alone, where a
// mistake would be judged by a registry or a cloud.
func mutate(files []txtar.File, random *rand.Rand) ([]txtar.File, string) {
	m := &mutator{random: random, byKind: map[string][]mutation{}}
	for _, file := range files {
		if file.Name != "providers.tf" && slices.Contains([]string{".tf", ".tfvars"}, path.Ext(file.Name)) {
			m.read(file)
		}
	}
	kind := anyOf(random, slices.Sorted(maps.Keys(m.byKind)))
	chosen := anyOf(random, m.byKind[kind])
	files = slices.Clone(files)
	file := &files[slices.IndexFunc(files, func(file txtar.File) bool { return file.Name == chosen.at.Filename })]
	before := chosen.at.SliceBytes(file.Data)
	file.Data = slices.Concat(file.Data[:chosen.at.Start.Byte], []byte(chosen.text), file.Data[chosen.at.End.Byte:])
	return files, fmt.Sprintf("%s at %s:%d: %.60q becomes %.60q", kind, file.Name, chosen.at.Start.Line, before, chosen.text)
}

func anyOf[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

func (m *mutator) add(kind string, at hcl.Range, text string) {
	m.byKind[kind] = append(m.byKind[kind], mutation{at, text})
}

func (m *mutator) source(at hcl.Range) string { return string(at.SliceBytes(m.text)) }

func (m *mutator) read(file txtar.File) {
	m.text, m.references, m.arguments = file.Data, []string{"var.absent"}, nil
	tokens, _ := hclsyntax.LexConfig(file.Data, file.Name, hcl.InitialPos)
	for _, token := range tokens {
		switch {
		case len(token.Bytes) < 3:
		case token.Type == hclsyntax.TokenIdent:
			m.add("misspell a name", token.Range, m.misspelt(string(token.Bytes)))
		case token.Type == hclsyntax.TokenQuotedLit:
			m.add("misspell a label or a text", token.Range, m.misspelt(string(token.Bytes)))
		}
	}
	nodes := nodesOf(file)
	for _, node := range nodes {
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			m.references = append(m.references, m.source(node.Range()))
		case *hclsyntax.Attribute:
			m.arguments = append(m.arguments, m.source(node.Range()))
		}
	}
	for _, node := range nodes {
		m.visit(node)
	}
}

// nodesOf sorts, since HCL visits a block's arguments in no fixed order.
func nodesOf(file txtar.File) []hclsyntax.Node {
	parsed, _ := hclsyntax.ParseConfig(file.Data, file.Name, hcl.InitialPos)
	var nodes []hclsyntax.Node
	_ = hclsyntax.VisitAll(parsed.Body.(*hclsyntax.Body), func(node hclsyntax.Node) hcl.Diagnostics {
		switch node.(type) {
		case *hclsyntax.Attribute, *hclsyntax.Block, *hclsyntax.ScopeTraversalExpr, *hclsyntax.FunctionCallExpr:
			nodes = append(nodes, node)
		}
		return nil
	})
	slices.SortStableFunc(nodes, func(a, b hclsyntax.Node) int { return a.Range().Start.Byte - b.Range().Start.Byte })
	return nodes
}

func (m *mutator) misspelt(word string) string {
	i := 1 + m.random.IntN(len(word)-1)
	if m.random.IntN(2) == 0 {
		return word[:i] + word[i+1:]
	}
	return word[:i] + word[i-1:]
}

func (m *mutator) visit(node hclsyntax.Node) {
	at, text := node.Range(), m.source(node.Range())
	switch node := node.(type) {
	case *hclsyntax.Attribute:
		m.add("drop an argument", at, "")
		m.add("change a value", node.Expr.Range(), anyOf(m.random, otherValues))
		m.add("put a reference for a value", node.Expr.Range(), anyOf(m.random, m.references))
		m.add("wrap a value", node.Expr.Range(), fmt.Sprintf(anyOf(m.random, []string{"[%s]", "{ a = %s }", "%q"}), m.source(node.Expr.Range())))
	case *hclsyntax.Block:
		m.add("drop a block", at, "")
		m.add("repeat a block", at, text+"\n"+text)
		m.add("add count or for_each", node.OpenBraceRange, "{\n"+anyOf(m.random, metaArguments))
		m.add("add another block's argument", node.OpenBraceRange, "{\n"+anyOf(m.random, m.arguments))
	case *hclsyntax.ScopeTraversalExpr:
		m.add("swap a reference", at, anyOf(m.random, m.references))
		m.add("put a value for a reference", at, anyOf(m.random, otherValues))
		m.add("lengthen a reference", at, text+anyOf(m.random, otherSteps))
		if len(node.Traversal) > 1 {
			m.add("shorten a reference", anyOf(m.random, node.Traversal[1:]).SourceRange(), "")
		}
	case *hclsyntax.FunctionCallExpr:
		m.add("change a call", node.NameRange, anyOf(m.random, otherFunctions))
		m.add("change a call", anyOf(m.random, node.Args).Range(), anyOf(m.random, otherValues))
		m.add("change a call", at, m.source(anyOf(m.random, node.Args).Range()))
	}
}
