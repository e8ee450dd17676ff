package static

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
)

// A use is a reference or a function call in an expression.
type use struct {
	traversal hcl.Traversal
	call      *hclsyntax.FunctionCallExpr
	// element is the step after a computed key or a splat that follows the traversal: id in a.b[*].id.
	element hcl.Traverser
	splat   bool
	// guarded says that an error in evaluating it may go unseen, as in try or in a branch.
	// The tools resolve all names first, so nothing hides one that is not declared.
	guarded bool
	// inDynamic says that it is in what may be a dynamic block in JSON.
	inDynamic bool
}

// A walker visits the uses in an expression. HCL's own walk does not tell what guards them.
type walker struct {
	visit func(use)
	// bound are the iterators and the variables of for expressions.
	bound              []string
	guarded, inDynamic bool
}

func (w walker) guard(names ...string) walker {
	w.guarded = true
	w.bound = append(slices.Clip(w.bound), names...)
	return w
}

func (w walker) walk(expressions ...hclsyntax.Expression) {
	for _, x := range expressions {
		switch x := x.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			w.reference(use{traversal: x.Traversal})
		case *hclsyntax.RelativeTraversalExpr:
			w.relative(x)
		case *hclsyntax.SplatExpr:
			w.splat(x)
		case *hclsyntax.IndexExpr:
			w.walk(x.Collection, x.Key)
		case *hclsyntax.FunctionCallExpr:
			w.call(x)
		case *hclsyntax.ConditionalExpr:
			w.walk(x.Condition)
			w.guard().walk(x.TrueResult, x.FalseResult)
		case *hclsyntax.BinaryOpExpr:
			w.binary(x)
		case *hclsyntax.UnaryOpExpr:
			w.walk(x.Val)
		case *hclsyntax.ForExpr:
			w.walk(x.CollExpr)
			w.guard(x.KeyVar, x.ValVar).walk(x.KeyExpr, x.ValExpr, x.CondExpr)
		case *hclsyntax.TupleConsExpr:
			w.walk(x.Exprs...)
		case *hclsyntax.ObjectConsExpr:
			w.object(x)
		case *hclsyntax.ObjectConsKeyExpr:
			if x.ForceNonLiteral || hcl.ExprAsKeyword(x.Wrapped) == "" {
				w.walk(x.Wrapped)
			}
		case *hclsyntax.TemplateExpr:
			w.walk(x.Parts...)
		case *hclsyntax.TemplateWrapExpr:
			w.walk(x.Wrapped)
		case *hclsyntax.TemplateJoinExpr:
			w.walk(x.Tuple)
		case *hclsyntax.ParenthesesExpr:
			w.walk(x.Expression)
		}
	}
}

func (w walker) reference(u use) {
	if !slices.Contains(w.bound, u.traversal.RootName()) {
		u.guarded, u.inDynamic = w.guarded, w.inDynamic
		w.visit(u)
	}
}

func (w walker) relative(x *hclsyntax.RelativeTraversalExpr) {
	if index, isIndex := x.Source.(*hclsyntax.IndexExpr); isIndex {
		if collection, isReference := index.Collection.(*hclsyntax.ScopeTraversalExpr); isReference {
			w.reference(use{traversal: collection.Traversal, element: x.Traversal[0]})
			w.walk(index.Key)
			return
		}
	}
	w.walk(x.Source)
}

func (w walker) splat(x *hclsyntax.SplatExpr) {
	source, isReference := x.Source.(*hclsyntax.ScopeTraversalExpr)
	each, isRelative := x.Each.(*hclsyntax.RelativeTraversalExpr)
	if isReference && isRelative && each.Source == hclsyntax.Expression(x.Item) && len(each.Traversal) > 0 {
		w.reference(use{traversal: source.Traversal, element: each.Traversal[0], splat: true})
		return
	}
	w.walk(x.Source)
	w.guard().walk(x.Each)
}

func (w walker) binary(x *hclsyntax.BinaryOpExpr) {
	if x.Op == hclsyntax.OpLogicalAnd || x.Op == hclsyntax.OpLogicalOr {
		w = w.guard()
	}
	w.walk(x.LHS, x.RHS)
}

func (w walker) call(x *hclsyntax.FunctionCallExpr) {
	w.visit(use{call: x, guarded: w.guarded})
	switch name := expr.FunctionName(x); {
	case name == "try" || name == "can":
		w.guard().walk(x.Args...)
	case name == "convert" && len(x.Args) == 2:
		// The second argument is a type.
		w.walk(x.Args[0])
	default:
		w.walk(x.Args...)
	}
}

// object allows for JSON, where an object may be a provider's nested block, with comments and dynamic blocks.
func (w walker) object(x *hclsyntax.ObjectConsExpr) {
	inJSON := config.InJSON(x.SrcRange)
	for _, item := range x.Items {
		switch {
		case inJSON && config.KeyName(item.KeyExpr) == "//":
		case inJSON && config.KeyName(item.KeyExpr) == "dynamic":
			inner := w.guard(iteratorsIn(item.ValueExpr)...)
			inner.inDynamic = true
			inner.walk(item.ValueExpr)
		default:
			w.walk(item.KeyExpr, item.ValueExpr)
		}
	}
}

// iteratorsIn returns the labels and the iterators of the dynamic blocks that a JSON value may be.
func iteratorsIn(x hclsyntax.Expression) []string {
	var names []string
	for _, labelled := range itemsOf(x) {
		names = append(names, config.KeyName(labelled.KeyExpr))
		for _, item := range itemsOf(labelled.ValueExpr) {
			if config.KeyName(item.KeyExpr) == "iterator" {
				names = append(names, config.Constant(item.ValueExpr))
			}
		}
	}
	return names
}

// itemsOf returns the items of an object, or of all objects in a list.
func itemsOf(x hclsyntax.Expression) []hclsyntax.ObjectConsItem {
	var items []hclsyntax.ObjectConsItem
	switch x := x.(type) {
	case *hclsyntax.ObjectConsExpr:
		items = x.Items
	case *hclsyntax.TupleConsExpr:
		for _, element := range x.Exprs {
			items = append(items, itemsOf(element)...)
		}
	}
	return items
}
