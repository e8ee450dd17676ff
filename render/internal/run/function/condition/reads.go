package condition

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// addReads lists the longest paths into the request that the expression spells out.
func (c *Condition) addReads(tree *ast.AST) {
	for _, node := range ast.MatchDescendants(ast.NavigateAST(tree), ast.AllMatcher()) {
		path := pathOf(node)
		parent, nested := node.Parent()
		if path == nil || nested && pathOf(parent) != nil {
			continue
		}
		read := function.Read{Path: path, Location: c.at}
		if nested && slices.Contains([]string{operators.Equals, operators.NotEquals}, parent.AsCall().FunctionName()) {
			for _, operand := range parent.AsCall().Args() {
				if operand.Kind() == ast.LiteralKind {
					read.Choices = append(read.Choices, operand.AsLiteral().Value())
				}
			}
		}
		c.Reads = append(c.Reads, read)
	}
}

// pathOf returns nil for an expression that is no part of the request.
func pathOf(node ast.Expr) model.Path {
	var operand ast.Expr
	var step any
	switch {
	case slices.Contains([]string{"observed", "desired", "context"}, node.AsIdent()):
		return model.Path{node.AsIdent()}
	case node.Kind() == ast.SelectKind:
		operand, step = node.AsSelect().Operand(), node.AsSelect().FieldName()
	case node.AsCall().FunctionName() == operators.Index:
		operand, step = node.AsCall().Args()[0], keyOf(node.AsCall().Args()[1])
	default:
		return nil
	}
	path := pathOf(operand)
	if path == nil {
		return nil
	}
	if step == "connection_details" {
		step = "connectionDetails"
	}
	return path.Child(step)
}

func keyOf(node ast.Expr) any {
	if node.Kind() == ast.LiteralKind {
		switch key := node.AsLiteral().Value().(type) {
		case string:
			return key
		case int64:
			return int(key)
		}
	}
	return "*"
}
