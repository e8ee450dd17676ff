package static

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

var (
	checkDataShape = shape{{name: "provider"}, {name: "depends_on"}}
	dataShape      = slices.Concat(checkDataShape, shape{{name: "count"}, {name: "for_each"}, {name: "lifecycle", kind: oneBlock}})
	managedShape   = slices.Concat(dataShape, shape{{name: "connection", kind: oneBlock}, {name: "provisioner", kind: blocks, labels: 1}})
)

// checkResource checks a resource, data or ephemeral block. check is the block that holds it, or nil.
func (a *analysis) checkResource(block, check *config.Block) {
	if block.Type == "data" {
		a.declareOnce(a.subject, block.Range())
	}
	meta := dataShape
	switch {
	case check != nil:
		meta = checkDataShape
	case block.Type == config.Managed:
		meta = managedShape
	}
	earlier := len(a.findings)
	arguments, nested := a.checkMeta(block, meta)
	for _, f := range a.findings[earlier:] {
		if check != nil && dataShape.find(f.Name) != nil && meta.find(f.Name) == nil {
			f.Message = "a data block in a check takes no " + f.Name
			f.fix("remove it, or move the data block out of the check")
		}
	}

	outer := scope{from: a.resources[a.subject], check: check, guarded: check != nil}
	a.checkDependsOn(block, outer)
	inner := outer
	inner.repeated = block
	outer.onSelf = &conditions{tool: Terraform, since: v1_10}
	a.checkRepetition(block, outer)

	a.checkResourceProvider(block, inner)
	for _, lifecycle := range nestedOf(block, "lifecycle", 0) {
		a.checkLifecycle(lifecycle, block, inner)
	}
	if block.Type == config.Managed {
		a.checkProvisioners(block, inner)
	}
	for _, child := range nested {
		if child.Type == "dynamic" && len(child.Labels) == 1 && managedShape.find(child.Labels[0]) != nil && len(block.Escapes) == 0 {
			a.report(child.Range(), child.Labels[0], "a dynamic block cannot make %s, only a provider's own blocks", child.Labels[0]).fix("write it out")
		}
	}
	inner.onSelf = &conditions{instanceOf: block}
	a.checkBody(arguments, nested, inner)
}

// repetitionOf returns "count", "for_each" or "".
func repetitionOf(block *config.Block) string {
	for _, option := range []string{"count", "for_each"} {
		if block.Expr(option) != nil {
			return option
		}
	}
	return ""
}

func (a *analysis) checkRepetition(block *config.Block, s scope) {
	first := ""
	check := func(name string, x hclsyntax.Expression) {
		if x == nil {
			return
		}
		a.checkExpression(x, s)
		if first != "" {
			a.report(x.Range(), name, "a block cannot have both %s and %s", first, name).fix("keep one of the two")
		}
		first = name
	}
	check("count", block.Expr("count"))
	check("for_each", block.Expr("for_each"))
	check("enabled", block.Lifecycle("enabled"))
}

// neverEmpty reports whether the syntax shows that a block has an instance.
func neverEmpty(block *config.Block) bool {
	if enabled := block.Lifecycle("enabled"); enabled != nil {
		return config.IsTrue(enabled)
	}
	return repetitionOf(block) == "" || literalCount(block) > 0 || len(literalKeys(block)) > 0
}

// literalCount returns a count that is a plain number, or 0.
func literalCount(block *config.Block) int64 {
	v, isLiteral := literal(block.Expr("count"))
	if !isLiteral || !isNumber(v) {
		return 0
	}
	count, _ := v.AsBigFloat().Int64()
	return count
}

// literalKeys returns the keys that a for_each spells out.
func literalKeys(block *config.Block) []string {
	var keys []string
	switch x := block.Expr("for_each").(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range x.Items {
			keys = append(keys, config.KeyName(item.KeyExpr))
		}
	case *hclsyntax.FunctionCallExpr:
		if x.Name == "toset" && len(x.Args) == 1 && !x.ExpandFinal {
			items, _ := hcl.ExprList(x.Args[0])
			for _, item := range items {
				keys = append(keys, config.Constant(item))
			}
		}
	}
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
}

func isNumber(v cty.Value) bool { return v.Type() == cty.Number }

// checkBody checks the references in what is meant for a provider, and the dynamic blocks there.
func (a *analysis) checkBody(arguments []*hclsyntax.Attribute, nested []*config.Block, s scope) {
	for _, argument := range arguments {
		a.checkExpression(argument.Expr, s)
	}
	for _, block := range nested {
		if block.Type == "dynamic" {
			a.checkDynamic(block, s)
		} else {
			a.checkBody(block.Attributes, block.Blocks, s)
		}
	}
}

var dynamicShape = shape{
	{name: "for_each", required: true},
	{name: "iterator"},
	{name: "labels"},
	{name: "content", kind: oneBlock, required: true},
}

func (a *analysis) checkDynamic(block *config.Block, s scope) {
	earlier := len(a.findings)
	iterator := a.checkDynamicShape(block)
	for _, f := range a.findings[earlier:] {
		f.provider = s.conditions.provider
	}
	if iterator == "" {
		return
	}
	// The tools resolve the names in every for_each before they expand any block.
	early := s
	early.conditions.dynamic = nil
	a.checkExpression(block.Expr("for_each"), early)
	if !hasLiteralItems(block) {
		s.conditions.dynamic = block
	}
	s.bound = append(slices.Clip(s.bound), iterator)
	s.guarded = true
	a.checkExpression(block.Expr("labels"), s)
	if content := block.Nested("content"); content != nil {
		a.checkBody(content.Attributes, content.Blocks, s)
	}
}

func hasLiteralItems(dynamic *config.Block) bool {
	list, isList := dynamic.Expr("for_each").(*hclsyntax.TupleConsExpr)
	return isList && len(list.Exprs) > 0 || len(literalKeys(dynamic)) > 0
}

// checkDynamicShape returns the name of the iterator, or "" if there is none.
func (a *analysis) checkDynamicShape(block *config.Block) string {
	if len(block.Labels) != 1 {
		a.report(block.Range(), block.Type, "a dynamic block takes one label").fix("label it with the type of the blocks that it makes")
		return ""
	}
	earlier := len(a.findings)
	a.checkShape(block, dynamicShape)
	for _, f := range a.findings[earlier:] {
		if f.Nearest == "" && dynamicShape.find(f.Name) == nil {
			f.novel = false
			f.fix("move it into the content block")
		}
	}
	named := block.Expr("iterator")
	if named == nil {
		return block.Labels[0]
	}
	iterator := hcl.ExprAsKeyword(named)
	if iterator == "" {
		a.report(named.Range(), "iterator", "iterator must be one bare word").fix("write a name with no quotes and no dots")
	}
	return iterator
}
