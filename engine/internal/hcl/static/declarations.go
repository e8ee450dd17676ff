package static

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

var variableShape = shape{
	{name: "type"},
	{name: "default"},
	{name: "description", kind: constantString},
	{name: "deprecated", kind: constantString},
	{name: "sensitive", kind: constantBool},
	{name: "ephemeral", kind: constantBool},
	{name: "nullable", kind: constantBool},
	{name: "const", kind: constantBool},
	{name: "validation", kind: blocks},
}

var reservedVariables = []string{"source", "version", "providers", "count", "for_each", "depends_on", "lifecycle", "locals", "provider", "_"}

func (a *analysis) checkVariable(v *config.Variable) {
	a.checkShape(v.Block, variableShape)
	if slices.Contains(reservedVariables, v.Name) {
		a.report(v.LabelRange(0), v.Name, "a variable cannot be called %q, which has its own meaning in a module block", v.Name).fix("rename it")
	}
	a.checkType(v.Expr("type"), v.Type)
	fallback := v.Expr("default")
	a.checkLiteral(fallback, "default", "the default of "+a.subject)
	if nullable, _ := literal(v.Expr("nullable")); isNull(fallback) && nullable == cty.False {
		a.report(fallback.Range(), "default", "the default is null, but nullable is false").fix("remove one of the two")
	}
	if v.Const && v.Sensitive {
		a.report(v.Expr("const").Range(), "const", "a const variable cannot be sensitive").fix("remove one of the two").onlyBy(Terraform)
	}
	for _, validation := range nestedOf(v.Block, "validation", 0) {
		a.checkCondition(validation, scope{from: a.byAddress[a.subject]})
		condition := validation.Expr("condition")
		if refersToAny(condition) && !refersToVariable(condition, v.Name) {
			a.report(condition.Range(), "condition", "the condition of a validation must use %s", a.subject).
				fix("test the variable itself, or move the validation to the one that it tests")
		}
	}
}

var typeWords = []string{"string", "number", "bool", "any", "list", "set", "map", "object", "tuple", "optional"}

// otherTypeWords are what other languages call the types.
var otherTypeWords = map[string]string{
	"str": "string", "int": "number", "integer": "number", "float": "number", "boolean": "bool", "array": "list", "dict": "map",
}

// checkType takes the type that the loader made of the expression, which may be nil.
func (a *analysis) checkType(x hclsyntax.Expression, read cty.Type) {
	if x == nil || config.InJSON(x.Range()) && read != cty.DynamicPseudoType {
		return
	}
	if _, isQuoted := x.(*hclsyntax.TemplateExpr); isQuoted {
		f := a.report(x.Range(), "type", "a type is written without quotes").fix("remove the quotes")
		if read != cty.DynamicPseudoType {
			f.refusedSince(v0_15)
		}
		return
	}
	if read != cty.DynamicPseudoType {
		return
	}
	_, _, diagnostics := typeexpr.TypeConstraintWithDefaults(x)
	for _, diagnostic := range diagnostics {
		at := x.Range()
		if diagnostic.Subject != nil {
			at = *diagnostic.Subject
		}
		a.reportBadType(at, diagnostic)
	}
}

func (a *analysis) reportBadType(at hcl.Range, diagnostic *hcl.Diagnostic) {
	if diagnostic.Summary != "Invalid type specification" {
		// HCL's words about a default may quote a part of it.
		a.report(at, "optional", "the default of an optional attribute must be a constant of that attribute's type").fix("correct the default")
		return
	}
	reason := strings.TrimSuffix(diagnostic.Detail, ".")
	f := a.report(at, "type", "the type is not valid: %s", strings.ToLower(reason[:1])+reason[1:])
	f.fix("write a type such as string, list(number) or object({ name = string })")
	word, _, _ := strings.Cut(a.module.Loader.Source(at), "(")
	if !isIdentifier(word) {
		return
	}
	at.End = advance(at.Start, word)
	if meant := otherTypeWords[word]; meant != "" {
		a.propose(f, word, at, meant)
	} else {
		a.suggest(f, word, at, typeWords)
	}
}

var conditionShape = shape{{name: "condition", required: true}, {name: "error_message", required: true}}

// checkCondition checks a validation, a precondition, a postcondition or an assert block.
func (a *analysis) checkCondition(block *config.Block, s scope) {
	if config.InOverride(block.Range()) {
		a.report(block.Range(), block.Type, "an override file may not have %s", aBlock(block.Type)).fix("move it to the block that is overridden")
		return
	}
	a.checkShape(block, conditionShape)
	condition := block.Expr("condition")
	if condition != nil && !refersToAny(condition) {
		a.report(condition.Range(), "condition", "the condition refers to nothing, so its result never changes").fix("test a variable or another value")
	}
	a.checkExpression(condition, s)
	s.guarded = true
	a.checkExpression(block.Expr("error_message"), s)
}

func refersToAny(x hclsyntax.Expression) bool {
	found := false
	walker{visit: func(u use) { found = found || u.call == nil || strings.HasPrefix(u.call.Name, "provider::") }}.walk(x)
	return found
}

func refersToVariable(x hclsyntax.Expression, name string) bool {
	found := false
	walker{visit: func(u use) { found = found || nameAt(u.traversal, 0) == "var" && nameAt(u.traversal, 1) == name }}.walk(x)
	return found
}

var outputShape = shape{
	{name: "value", required: true},
	{name: "type", only: Terraform},
	{name: "description", kind: constantString},
	{name: "deprecated", kind: constantString},
	{name: "sensitive", kind: constantBool},
	{name: "ephemeral", kind: constantBool},
	{name: "depends_on"},
	{name: "precondition", kind: blocks},
}

func (a *analysis) checkOutput(block *config.Block) {
	a.checkShape(block, outputShape)
	declared, _, _ := config.TypeConstraint(block.Expr("type"))
	a.checkType(block.Expr("type"), declared)
	s := scope{from: a.byAddress[a.subject]}
	a.checkExpression(block.Expr("value"), s)
	a.checkDependsOn(block, s)
	for _, condition := range nestedOf(block, "precondition", 0) {
		a.checkCondition(condition, s)
	}
	if x := block.Expr("ephemeral"); config.IsTrue(x) {
		f := a.report(x.Range(), "ephemeral", "an output of the root module cannot be ephemeral").fix("remove the output, or make it sensitive instead")
		f.rootOnly = true
	}
	if x := block.Expr("deprecated"); x != nil {
		f := a.report(x.Range(), "deprecated", "Terraform does not let an output of the root module be deprecated").fix("remove deprecated")
		f.conditions = conditions{tool: Terraform, rootOnly: true}
	}
}

func (a *analysis) checkLocals(block *config.Block) {
	for _, nested := range block.Blocks {
		a.report(nested.TypeRange(), nested.Type, "a locals block takes no blocks").fix("write %s = { ... }", nested.Type)
	}
	isOverride := config.InOverride(block.Range())
	for _, local := range block.Attributes {
		a.subject = "local." + local.Name
		a.checkName(local.Name, local.NameRange)
		if !isOverride {
			a.declared[a.subject] = local.NameRange
		} else if _, hasBase := a.declared[a.subject]; !hasBase {
			a.missingBase(local.NameRange)
		}
	}
}

// checkLocalValues goes by the merged module, since an expression that is overridden is never read.
func (a *analysis) checkLocalValues() {
	for _, name := range a.module.Locals.Names {
		a.subject = "local." + name
		a.checkExpression(a.module.Locals.Get(name).Expr, scope{from: a.byAddress[a.subject], onSelf: &conditions{}})
	}
}

var checkShape = shape{{name: "data", kind: oneBlock, labels: 2}, {name: "assert", kind: blocks, required: true}}

func (a *analysis) checkAssertions(check *config.Block) {
	a.checkShape(check, checkShape)
	for _, assertion := range nestedOf(check, "assert", 0) {
		// An error in evaluating a check is only a warning.
		a.checkCondition(assertion, scope{check: check, guarded: true})
	}
	for _, data := range nestedOf(check, "data", 2) {
		a.subject = addressOf(data)
		a.checkLabels(data)
		a.checkResource(data, check)
	}
}
