package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// stringSyntax says how the strings of a JSON value are read.
type stringSyntax int

const (
	asTemplate stringSyntax = iota
	asLiteral
	asExpression
)

// nestedBlockLabels says whether a property of a kind of block is a block, and of how many labels.
// A provider's own blocks look like arguments without its schema, and stay arguments.
func nestedBlockLabels(parent, name string) (labels int, isBlock bool) {
	switch parent + "/" + name {
	case "/resource", "/data", "/ephemeral", "/action", "encryption/key_provider", "encryption/method", "check/data":
		return 2, true
	case "/variable", "/output", "/module", "/provider", "/check", "terraform/backend", "terraform/provider_meta",
		"resource/provisioner", "removed/provisioner", "remote_state_data_sources/remote_state_data_source":
		return 1, true
	case "/locals", "/terraform", "/language", "/moved", "/import", "/removed",
		"terraform/cloud", "terraform/encryption", "terraform/required_providers", "cloud/workspaces", "language/compatible_with",
		"encryption/state", "encryption/plan", "encryption/remote_state_data_sources", "remote_state_data_sources/default",
		"state/fallback", "plan/fallback", "fallback/fallback",
		"resource/lifecycle", "data/lifecycle", "ephemeral/lifecycle", "module/lifecycle", "removed/lifecycle",
		"resource/connection", "provisioner/connection", "removed/connection",
		"lifecycle/precondition", "lifecycle/postcondition", "lifecycle/action_trigger",
		"variable/validation", "output/precondition", "check/assert", "action/config", "dynamic/content":
		return 0, true
	}
	if name == "_" {
		return 0, metaNames[parent] != nil
	}
	return 1, name == "dynamic" && slices.Contains([]string{"resource", "data", "ephemeral", "provider", "config", "content", "_"}, parent)
}

func syntaxOf(parent, name string) stringSyntax {
	switch parent + "/" + name {
	case "variable/type", "resource/provider", "data/provider", "ephemeral/provider", "module/providers", "dynamic/iterator",
		"resource/depends_on", "data/depends_on", "ephemeral/depends_on", "module/depends_on", "output/depends_on",
		"lifecycle/ignore_changes", "lifecycle/replace_triggered_by", "moved/from", "moved/to", "removed/from", "import/to",
		"import/provider", "output/type", "action/provider", "action_trigger/events", "action_trigger/actions",
		"state/method", "plan/method", "fallback/method":
		return asExpression
	}
	if parent == "variable" || strings.HasSuffix(name, "description") && parent == "output" {
		return asLiteral
	}
	return asTemplate
}

// A transcriber rewrites a JSON file in the native syntax, and keeps its first problem.
type transcriber struct {
	variables bool
	problem   *Problem
}

func parseJSON(name string, text []byte) (*hclsyntax.Body, *Problem) {
	if problem := checkJSONLimits(name, text); problem != nil {
		return nil, problem
	}
	root, diagnostics := hcljson.ParseExpression(text, name)
	if diagnostics.HasErrors() {
		return nil, problemOf(name, diagnostics)
	}
	t := &transcriber{variables: !IsConfigFile(name)}
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, object := range t.objects(root) {
		t.fill(body, "", object)
	}
	return body, t.problem
}

func checkJSONLimits(name string, text []byte) *Problem {
	if tokens, _ := estimate(text); tokens > 2*maxTokens {
		return tooManyTokens(name)
	}
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c < ' ':
			// HCL's scanner ends a string at a control character.
			quoted = false
		case quoted:
		case c == ']' || c == '}':
			depth = max(0, depth-1)
		case c == '[' || c == '{':
			depth++
			if depth > maxNesting {
				return tooDeep(hcl.Range{Filename: name})
			}
		}
	}
	return nil
}

func (t *transcriber) fail(problem *Problem) {
	if t.problem == nil {
		t.problem = problem
	}
}

func properties(node hcl.Expression) ([]hcl.KeyValuePair, bool) {
	pairs := node.(interface{ ExprMap() []hcl.KeyValuePair }).ExprMap()
	return pairs, pairs != nil
}

func elements(node hcl.Expression) ([]hcl.Expression, bool) {
	items := node.(interface{ ExprList() []hcl.Expression }).ExprList()
	return items, items != nil
}

func primitive(node hcl.Expression) cty.Value {
	v, _ := node.Value(nil)
	return v
}

// objects returns an object, or those of an array, as a block may be written either way.
func (t *transcriber) objects(node hcl.Expression) []hcl.Expression {
	if _, isObject := properties(node); isObject {
		return []hcl.Expression{node}
	}
	items, isArray := elements(node)
	if !isArray && !primitive(node).IsNull() {
		t.fail(&Problem{At: node.Range(), Message: "a JSON object, or an array of objects, is required here"})
	}
	var objects []hcl.Expression
	for _, item := range items {
		objects = append(objects, t.objects(item)...)
	}
	return objects
}

func (t *transcriber) fill(body *hclsyntax.Body, parent string, object hcl.Expression) {
	pairs, _ := properties(object)
	for _, pair := range pairs {
		name := primitive(pair.Key).AsString()
		labels, isBlock := nestedBlockLabels(parent, name)
		syntax := syntaxOf(parent, name)
		if t.variables {
			isBlock, syntax = false, asLiteral
		}
		switch {
		case name == "//":
		case isBlock:
			t.addBlocks(body, hclsyntax.Block{Type: name}, labels, pair)
		case body.Attributes[name] != nil:
			t.fail(&Problem{At: pair.Key.Range(), Message: "the argument " + strconv.Quote(name) + " is set twice"})
		default:
			body.Attributes[name] = &hclsyntax.Attribute{
				Name: name, Expr: t.expression(pair.Value, syntax),
				NameRange: pair.Key.Range(), SrcRange: hcl.RangeBetween(pair.Key.Range(), pair.Value.Range()),
			}
		}
	}
}

func (t *transcriber) addBlocks(to *hclsyntax.Body, header hclsyntax.Block, labels int, pair hcl.KeyValuePair) {
	for _, object := range t.objects(pair.Value) {
		if len(header.Labels) == labels {
			block := header
			block.TypeRange, block.OpenBraceRange, block.CloseBraceRange = pair.Key.Range(), object.StartRange(), object.Range()
			block.Body = &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: object.Range()}
			t.fill(block.Body, block.Type, object)
			to.Blocks = append(to.Blocks, &block)
			continue
		}
		inner, _ := properties(object)
		for _, labelled := range inner {
			if label := primitive(labelled.Key).AsString(); label != "//" {
				next := header
				next.Labels = append(slices.Clip(header.Labels), label)
				t.addBlocks(to, next, labels, labelled)
			}
		}
	}
}

func (t *transcriber) expression(node hcl.Expression, syntax stringSyntax) hclsyntax.Expression {
	if pairs, isObject := properties(node); isObject {
		object := &hclsyntax.ObjectConsExpr{SrcRange: node.Range(), OpenRange: node.StartRange()}
		for _, pair := range pairs {
			item := hclsyntax.ObjectConsItem{KeyExpr: t.expression(pair.Key, syntax), ValueExpr: t.expression(pair.Value, syntax)}
			object.Items = append(object.Items, item)
		}
		return object
	}
	if items, isArray := elements(node); isArray {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: node.Range(), OpenRange: node.StartRange()}
		for _, item := range items {
			tuple.Exprs = append(tuple.Exprs, t.expression(item, syntax))
		}
		return tuple
	}
	literal := &hclsyntax.LiteralValueExpr{Val: primitive(node), SrcRange: node.Range()}
	if literal.Val.Type() != cty.String {
		return literal
	}
	return t.text(literal, syntax)
}

func (t *transcriber) text(literal *hclsyntax.LiteralValueExpr, syntax stringSyntax) hclsyntax.Expression {
	text, at := literal.Val.AsString(), literal.SrcRange
	read := parseTemplate
	switch {
	case syntax == asExpression && !strings.HasPrefix(text, "${"):
		read = parseExpression
	case syntax == asLiteral || !strings.Contains(text, "${") && !strings.Contains(text, "%{"):
		return &hclsyntax.TemplateExpr{Parts: []hclsyntax.Expression{literal}, SrcRange: at}
	}
	parsed, problem := read(text, at.Filename, insideQuotes(at))
	if problem != nil {
		problem.At = at
		t.fail(problem)
		return literal
	}
	if template, isTemplate := parsed.(*hclsyntax.TemplateExpr); isTemplate {
		template.SrcRange = at
	}
	return parsed
}
