package eval

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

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

// settledFields are hardly ever edited once they are written.
var settledFields = []string{"description", "ip_address_version", "ip_version"}

// keepsName reports whether a change of a field leaves a resource with the same name in the same place.
func (i *instance) keepsName(field string) bool {
	return field != i.entry.NameField && field != cmp.Or(i.entry.PrefixField, "name_prefix") &&
		!slices.Contains(placeFields, field) && !slices.Contains(i.entry.ScopeFields, field)
}

// setsForceNew reports whether the instance sets an argument whose change would replace it under the same name.
// One of settledFields counts only where the block asks for an order of its own.
func (i *instance) setsForceNew() bool {
	return i.entry != nil && slices.ContainsFunc(i.entry.ForceNew, func(field string) bool {
		if slices.Contains(settledFields, field) && i.block.Lifecycle("create_before_destroy") == nil {
			return false
		}
		return i.keepsName(field) && i.sets(field, func(v *value.Value) bool { return !pointsAtResources(v) })
	})
}

// sets reports whether a field has a value that passes a test. A switch or a default that is spelt out is hardly
// ever edited, and does not count.
func (i *instance) sets(field string, test func(*value.Value) bool) bool {
	set := false
	eachAt(i.inputs, model.ParsePath(field), func(v *value.Value) {
		set = set || !isNull(v) && v.Kind() != value.Bool && !isDefault(v, i.entry.Defaults[field]) && test(v)
	})
	return set
}

func isDefault(v *value.Value, fallback any) bool {
	return v.Known() && fallback != nil && fmt.Sprint(v.Plain()) == fmt.Sprint(fallback)
}

// isRenamedWhenReplaced reports whether the edits that replace the instance also change its name: its type has
// no others, or the name spells out each such argument that it sets.
func (i *instance) isRenamedWhenReplaced() bool {
	if i.entry == nil || !i.entry.Probed || i.entry.NameField == "" {
		return false
	}
	fields := slices.DeleteFunc(slices.Concat(i.entry.ForceNew, i.entry.MayForceNew), func(field string) bool { return !i.keepsName(field) })
	// A block that it lacks is a feature that it does not use.
	fields = slices.DeleteFunc(fields, func(field string) bool {
		block, _, isNested := strings.Cut(field, ".")
		return isNested && !i.sets(block, func(v *value.Value) bool { return !v.IsSequence() || v.Opaque() || len(v.Items()) > 0 })
	})
	if len(fields) == 0 {
		return true
	}
	name := ""
	eachAt(i.inputs, model.ParsePath(i.entry.NameField), func(v *value.Value) { name = wordsOf(v) })
	spelt := false
	for _, field := range fields {
		isInName := func(v *value.Value) bool {
			words := wordsOf(v)
			if field == "family" {
				// Its version is what changes.
				words = "-" + strings.TrimLeft(words, "-abcdefghijklmnopqrstuvwxyz")
			}
			return len(words) > len("--") && strings.Contains(name, words)
		}
		switch {
		case i.sets(field, isInName):
			spelt = true
		case field == "description" || strings.Count(field, ".") > 2:
			// Whoever names a resource after its settings passes over these.
		case i.sets(field, func(*value.Value) bool { return true }):
			return false
		}
	}
	return spelt
}

var wordOrNumber = regexp.MustCompile(`[a-z]+|\d+`)

// wordsOf turns "MySQL8.0" into "-mysql-8-0-", and an unknown value into "".
func wordsOf(v *value.Value) string {
	if !v.Known() {
		return ""
	}
	return "-" + strings.Join(wordOrNumber.FindAllString(strings.ToLower(fmt.Sprint(v.Plain())), -1), "-") + "-"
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
