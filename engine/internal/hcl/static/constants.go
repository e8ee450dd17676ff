package static

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// CheckValues returns the faults of a tfvars file for a root module. The tools do not read the value of
// a variable that is not declared, and one that is set twice is the parser's to refuse.
func CheckValues(body *hclsyntax.Body, root *config.Module, dialect Dialect) []Fault {
	var r reporter
	// Terraform 1.15 skips blocks here.
	if dialect == OpenTofu {
		for _, block := range body.Blocks {
			r.reportBlockInValues(block)
		}
	}
	for _, argument := range config.InOrder(body.Attributes) {
		if root.Variables.Get(argument.Name) != nil {
			r.subject = "var." + argument.Name
			r.checkLiteral(argument.Expr, argument.Name, "the value of "+argument.Name+" in a tfvars file")
		}
	}
	var faults []Fault
	for _, f := range r.findings {
		faults = append(faults, f.Fault)
	}
	return distinct(faults)
}

func (r *reporter) reportBlockInValues(block *hclsyntax.Block) {
	r.subject = block.Type
	f := r.report(block.DefRange(), block.Type, "a tfvars file takes no blocks").fix("write %s = { ... }", block.Type)
	if block.Type == "variable" {
		f.fix("declare the variable in a .tf file, and write only NAME = VALUE here")
	}
}

// checkLiteral reports the first reference or call where the tools evaluate with neither, or returns nil.
func (r *reporter) checkLiteral(x hclsyntax.Expression, name, what string) *finding {
	// JSON's strings are no templates there.
	if x == nil || config.InJSON(x.Range()) {
		return nil
	}
	var f *finding
	walker{visit: func(u use) {
		switch {
		case f != nil || u.guarded:
		case u.call != nil:
			f = r.report(u.call.Range(), name, "%s must be a constant, but calls a function", what).fix("write the value itself")
		default:
			f = r.report(u.traversal.SourceRange(), name, "%s must be a constant, but holds a reference", what).
				fix("write the value itself, in quotes if it is text")
		}
	}}.walk(x)
	return f
}

// checkConstant returns the finding about a constant argument, or nil.
func (a *analysis) checkConstant(x hclsyntax.Expression, name string, k kind) *finding {
	if f := a.checkLiteral(x, name, name); f != nil {
		return f
	}
	wanted, words := cty.String, "a string"
	if k == constantBool {
		wanted, words = cty.Bool, "true or false"
	}
	v, isLiteral := literal(x)
	if !isLiteral || v.IsNull() {
		return nil
	}
	if _, err := convert.Convert(v, wanted); err != nil {
		return a.report(x.Range(), name, "%s must be %s", name, words).fix("set it to %s", words)
	}
	return nil
}

// literal returns the value of a plain literal. Of a list or an object it returns an empty one.
func literal(x hclsyntax.Expression) (cty.Value, bool) {
	switch x := x.(type) {
	case *hclsyntax.LiteralValueExpr:
		return x.Val, true
	case *hclsyntax.TemplateExpr:
		if x.IsStringLiteral() {
			return literal(x.Parts[0])
		}
	case *hclsyntax.UnaryOpExpr:
		if v, isLiteral := literal(x.Val); isLiteral && x.Op == hclsyntax.OpNegate && v.Type() == cty.Number {
			return v.Negate(), true
		}
	case *hclsyntax.TupleConsExpr:
		return cty.EmptyTupleVal, true
	case *hclsyntax.ObjectConsExpr:
		return cty.EmptyObjectVal, true
	}
	return cty.NilVal, false
}

func literalString(x hclsyntax.Expression) (string, bool) {
	v, isLiteral := literal(x)
	if !isLiteral || v.Type() != cty.String {
		return "", false
	}
	return v.AsString(), true
}

func isNull(x hclsyntax.Expression) bool {
	v, isLiteral := literal(x)
	return isLiteral && v.IsNull()
}

func (a *analysis) checkVersionConstraint(x hclsyntax.Expression, name string) {
	text, isText := config.LiteralText(x)
	if !isText {
		return
	}
	if _, err := version.NewConstraint(text); err != nil {
		a.report(x.Range(), name, "this is no version constraint").fix(`write it like "~> 1.2" or ">= 1.2.0, < 2.0.0"`)
	}
}

func (a *analysis) checkKeyword(x hclsyntax.Expression, name string, choices ...string) *finding {
	word := keyword(x)
	if x == nil || slices.Contains(choices, word) {
		return nil
	}
	f := a.report(x.Range(), name, "%s must be one of %s", name, strings.Join(choices, ", ")).fix("write one of those words")
	a.suggest(f, word, x.Range(), choices)
	return f
}

func keyword(x hclsyntax.Expression) string {
	if x == nil {
		return ""
	}
	return hcl.ExprAsKeyword(config.Unquoted(x))
}

// listed returns the items of an argument that must be a list in brackets. The expression may be nil.
func (a *analysis) listed(x hclsyntax.Expression, name string) []hclsyntax.Expression {
	if x == nil {
		return nil
	}
	list, isList := x.(*hclsyntax.TupleConsExpr)
	if !isList {
		a.report(x.Range(), name, "%s must be a list that is written out", name).fix("write its items in brackets: [a, b]")
		return nil
	}
	return list.Exprs
}

// unwrapped takes the "${}" off a reference in JSON, where generators write it either way.
func unwrapped(x hclsyntax.Expression) hclsyntax.Expression {
	if wrap, isWrapped := x.(*hclsyntax.TemplateWrapExpr); isWrapped && config.InJSON(x.Range()) {
		return wrap.Wrapped
	}
	return x
}

// plainReference returns a reference that has only names and constant keys, and may be quoted, or nil.
func plainReference(x hclsyntax.Expression) hcl.Traversal {
	traversal, _ := hcl.AbsTraversalForExpr(config.Unquoted(unwrapped(x)))
	return traversal
}
