package static

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

var (
	callLifecycleShape    = shape{{name: "enabled"}}
	dataLifecycleShape    = shape{{name: "enabled", only: OpenTofu}, {name: "precondition", kind: blocks}, {name: "postcondition", kind: blocks}}
	managedLifecycleShape = slices.Concat(dataLifecycleShape, shape{
		{name: "create_before_destroy", kind: constantBool},
		{name: "prevent_destroy"},
		{name: "destroy", only: OpenTofu},
		{name: "ignore_changes"},
		{name: "replace_triggered_by"},
		{name: "action_trigger", kind: blocks, only: Terraform},
	})
)

func (a *analysis) checkLifecycle(lifecycle, resource *config.Block, s scope) {
	if resource.Type == config.Managed {
		a.checkShape(lifecycle, managedLifecycleShape)
		a.checkPreventDestroy(lifecycle.Expr("prevent_destroy"), resource, s)
		a.checkIgnoreChanges(lifecycle.Expr("ignore_changes"))
		a.checkReplaceTriggers(lifecycle.Expr("replace_triggered_by"), resource, s)
		for _, trigger := range nestedOf(lifecycle, "action_trigger", 0) {
			a.checkActionTrigger(trigger, resource)
		}
	} else {
		a.checkShape(lifecycle, dataLifecycleShape)
	}
	s.onSelf = &conditions{}
	for _, condition := range nestedOf(lifecycle, "precondition", 0) {
		a.checkCondition(condition, s)
	}
	s.self = true
	for _, condition := range nestedOf(lifecycle, "postcondition", 0) {
		a.checkCondition(condition, s)
	}
}

// checkPreventDestroy lets OpenTofu evaluate the option, as it does from 1.12.
func (a *analysis) checkPreventDestroy(x hclsyntax.Expression, resource *config.Block, s scope) {
	if x == nil {
		return
	}
	f := a.checkConstant(x, "prevent_destroy", constantBool)
	if _, isLiteral := literal(x); f != nil && !isLiteral {
		f.conditions = conditions{tool: Terraform, novel: true}
	}
	s.conditions.instanceOf = resource
	a.checkExpression(x, s)
}

func (a *analysis) checkIgnoreChanges(x hclsyntax.Expression) {
	const name = "ignore_changes"
	if x == nil || hcl.ExprAsKeyword(x) == "all" {
		return
	}
	for _, item := range a.listed(x, name) {
		switch {
		case config.Constant(item) == "*":
			a.report(item.Range(), name, `ignore_changes no longer takes "*"`).fix("write ignore_changes = all").refusedSince(v0_15)
		case plainReference(item) == nil:
			a.report(item.Range(), name, "an item of ignore_changes must be a plain path to an attribute").
				fix(`write it like tags or tags["Name"], with no splat or computed part`)
		}
	}
}

func (a *analysis) checkReplaceTriggers(x hclsyntax.Expression, resource *config.Block, s scope) {
	const name = "replace_triggered_by"
	s.ordering = true
	s.conditions.instanceOf = resource
	s.onSelf = &conditions{instanceOf: resource}
	for _, item := range a.listed(x, name) {
		resources, others := 0, 0
		walker{visit: func(u use) {
			switch root := nameAt(u.traversal, 0); root {
			case "":
			case "count", "each":
				if !isInstanceKey(u.traversal) {
					others++
				}
			case "var", "local", "module", "path", "terraform", "tofu", "self":
				others++
			default:
				resources++
			}
		}}.walk(item)
		if resources != 1 || others > 0 {
			a.report(item.Range(), name, "an item of replace_triggered_by must refer to one resource, with at most count.index or each.key as its key").
				fix("to follow another value, make it the input of a terraform_data resource, and name that here")
			continue
		}
		a.checkExpression(item, s)
	}
}

func isInstanceKey(t hcl.Traversal) bool {
	name := nameAt(t, 0) + "." + nameAt(t, 1)
	return name == "count.index" || name == "each.key"
}

var (
	actionShape        = shape{{name: "provider"}, {name: "count"}, {name: "for_each"}, {name: "config", kind: oneBlock}}
	actionTriggerShape = shape{{name: "events", required: true}, {name: "actions", required: true}, {name: "condition"}}
)

func (a *analysis) checkAction(block *config.Block) {
	a.checkShape(block, actionShape)
	a.checkRepetition(block, scope{})
	s := scope{repeated: block}
	a.checkResourceProvider(block, s)
	if settings := block.Nested("config"); settings != nil {
		s.conditions.novel = true
		a.checkBody(settings.Attributes, settings.Blocks, s)
	}
}

func (a *analysis) checkActionTrigger(trigger, resource *config.Block) {
	a.checkShape(trigger, actionTriggerShape)
	for _, event := range a.listed(trigger.Expr("events"), "events") {
		if f := a.checkKeyword(event, "an event", "before_create", "after_create", "before_update", "after_update"); f != nil {
			f.novel = true
		}
	}
	s := scope{repeated: resource, self: true, guarded: true, conditions: conditions{instanceOf: resource}}
	a.checkExpression(trigger.Expr("condition"), s)
	for _, item := range a.listed(trigger.Expr("actions"), "actions") {
		walker{visit: func(u use) {
			if nameAt(u.traversal, 0) == "action" {
				a.checkActionUse(u.traversal)
			} else {
				a.checkUse(u, &s)
			}
		}}.walk(item)
	}
}

func (a *analysis) checkActionUse(t hcl.Traversal) {
	address := "action." + nameAt(t, 1) + "." + nameAt(t, 2)
	if a.module.Actions.Get(address) == nil {
		f := a.report(t.SourceRange(), address, "%s is not declared", address).fix("declare it, or correct the name")
		f.undeclared = true
		a.suggest(f, address, t.SourceRange(), a.module.Actions.Names)
	}
}
