package eval

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// passOnCreateFirst spreads create_before_destroy to all that a block depends on, even over an
// explicit false, and even from a block that has no instances.
func (e *evaluator) passOnCreateFirst() {
	var explicit, idle []*group
	e.root.node.walk(func(n *node) {
		for _, g := range n.managedGroups() {
			g.createFirst = config.IsTrue(g.block.Lifecycle("create_before_destroy"))
			switch {
			case g.createFirst && len(g.byKey) > 0:
				explicit = append(explicit, g)
			case g.createFirst:
				idle = append(idle, g)
			}
		}
	})
	// A block with instances makes the better explanation, so those go first.
	for _, from := range append(explicit, idle...) {
		for queue := []*group{from}; len(queue) > 0; queue = queue[1:] {
			for _, g := range queue[0].needs() {
				if !g.createFirst {
					g.createFirst, g.createFirstFrom, queue = true, from, append(queue, g)
				}
			}
		}
	}
}

func (i *instance) lifecycle() model.Lifecycle {
	g := i.scope.node.group(i.block)
	lifecycle := model.Lifecycle{
		CreateFirst: g.createFirst, Aliases: i.aliases,
		IgnoreChanges: ignoredPaths(i.block), ReplaceTriggers: i.replaceTriggers(),
		Protect: i.option("prevent_destroy").IsTrue(),
	}
	destroy := i.option("destroy")
	lifecycle.Retain = destroy.Kind() == value.Bool && !destroy.IsTrue()
	if from := g.createFirstFrom; from != nil {
		lifecycle.CreateFirstFrom = from.node.prefix + from.block.Address()
		if addresses := from.nearest(i).Addresses; len(addresses) > 0 {
			lifecycle.CreateFirstFrom = addresses[0]
		}
	}
	return lifecycle
}

// placeFields say where a resource is. Under another value of one, its name is another name.
var placeFields = []string{"location", "project", "region", "resource_group_name", "zone"}

// setsForceNew reports whether the instance sets an argument whose change would replace it under the same name.
// One that spells out its default, or only points at another resource, is hardly ever edited. A description
// counts only where the block asks for an order of its own.
func (i *instance) setsForceNew() bool {
	return i.entry != nil && slices.ContainsFunc(i.entry.ForceNew, func(field string) bool {
		if field == i.entry.NameField || slices.Contains(placeFields, field) || slices.Contains(i.entry.ScopeFields, field) {
			return false
		}
		if field == "description" && i.block.Lifecycle("create_before_destroy") == nil {
			return false
		}
		set := false
		eachAt(i.inputs, model.ParsePath(field), func(v *value.Value) {
			set = set || !isNull(v) && !isDefault(v, i.entry.Defaults[field]) && !pointsAtResources(v)
		})
		return set
	})
}

func isDefault(v *value.Value, fallback any) bool {
	if fallback == nil {
		fallback = false
	}
	return v.Known() && fmt.Sprint(v.Plain()) == fmt.Sprint(fallback)
}

func pointsAtResources(v *value.Value) bool {
	if v.IsSequence() && !v.Opaque() {
		return !slices.ContainsFunc(v.Items(), func(item *value.Value) bool { return !pointsAtResources(item) })
	}
	origin, isOrigin := v.Origin()
	return isOrigin && origin.Kind == model.FromResource
}

func (i *instance) option(name string) *value.Value {
	switch expression := i.block.Lifecycle(name); {
	case expression == nil:
		return value.Nil
	case config.IsTrue(expression):
		return value.True
	default:
		return i.scope.value(i.env(), expression, i.block.Address())
	}
}

func listed(expression hclsyntax.Expression) []hclsyntax.Expression {
	if tuple, is := expression.(*hclsyntax.TupleConsExpr); is {
		return tuple.Exprs
	}
	return nil
}

func ignoredPaths(block *config.Resource) []model.Path {
	option := block.Lifecycle("ignore_changes")
	if option != nil && hcl.ExprAsKeyword(option) == "all" {
		return []model.Path{{"*"}}
	}
	var paths []model.Path
	for _, item := range listed(option) {
		if quoted := config.Constant(item); quoted != "" {
			paths = append(paths, model.ParsePath(quoted))
		} else if traversal, diagnostics := hcl.RelTraversalForExpr(item); !diagnostics.HasErrors() {
			paths = append(paths, pathOf(traversal))
		}
	}
	return paths
}

func pathOf(traversal hcl.Traversal) model.Path {
	var path model.Path
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			path = append(path, step.Name)
		case hcl.TraverseAttr:
			path = append(path, step.Name)
		case hcl.TraverseIndex:
			if index, err := value.FromCty(step.Key); err == nil {
				path = append(path, keyOf(index).step())
			}
		}
	}
	return path
}

func (i *instance) replaceTriggers() []model.Origin {
	var triggers []model.Origin
	for _, item := range listed(i.block.Lifecycle("replace_triggered_by")) {
		steps := parseAddress(item, i.env())
		if len(steps) == 0 {
			continue
		}
		attribute := ""
		if len(steps) > 1 {
			attribute = steps[1].name
		}
		block := i.scope.node.Module.Resources.Get(steps[0].name)
		if block == nil {
			continue
		}
		g := i.scope.node.group(block)
		targets := g.within[i.scope]
		if one := g.byKey[placedKey{i.scope, steps[0].key}]; one != nil {
			targets = []*instance{one}
		}
		for _, target := range targets {
			triggers = append(triggers, model.Origin{Kind: model.FromResource, Address: target.address, Attribute: attribute})
		}
	}
	return triggers
}
