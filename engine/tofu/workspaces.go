package tofu

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// environments returns a folder's environments, with the workspaces that its code shows, and the
// tfvars files that none reads.
func (f *frontend) environments(dir *folder, settings engine.Settings) (environments []environment, unused []string) {
	environments, unused = dir.environments(settings)
	root := f.loader.Module(dir.path)
	if len(settings.Environments) == 0 && len(environments) == 1 && environments[0].name == model.DefaultEnvironment {
		if found := f.alternatives(root, environments[0].files, unused); len(found) > 1 {
			environments = found
			unused = slices.DeleteFunc(unused, func(file string) bool {
				return slices.ContainsFunc(found, func(e environment) bool { return slices.Contains(e.files, file) })
			})
		}
	}
	if len(settings.Environments) > 0 || root.Backend == nil {
		return environments, unused
	}
	type key struct{}
	names := config.Derived(root, key{}, func() []string { return workspacesOf(root) })
	if len(names) > 0 && len(environments) == 1 && environments[0].name == model.DefaultEnvironment {
		files := environments[0].files
		environments = nil
		for _, name := range names {
			environments = append(environments, environment{name: name, files: files})
		}
	}
	for i, found := range environments {
		if slices.Contains(names, found.name) {
			environments[i].values = map[string]any{workspaceKey: found.name}
		}
	}
	return environments, unused
}

// workspacesOf returns the keys that all the local maps which are indexed by the workspace have. In
// any other workspace the plan would fail.
func workspacesOf(root *config.Module) []string {
	indexed := map[string]bool{}
	for _, block := range root.Blocks {
		findIndexed(block, indexed)
	}
	counts, mapCount := map[string]int{}, 0
	for name := range indexed {
		local := root.Locals.Get(name)
		if local == nil {
			continue
		}
		object, isObject := local.Expr.(*hclsyntax.ObjectConsExpr)
		if !isObject {
			continue
		}
		mapCount++
		for _, item := range object.Items {
			if key, diagnostics := item.KeyExpr.Value(nil); !diagnostics.HasErrors() && key.Type() == cty.String && !key.IsNull() {
				counts[key.AsString()]++
			}
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < mapCount })
	return slices.Sorted(maps.Keys(counts))
}

// findIndexed adds the locals of which an argument is, or starts with, local.NAME[terraform.workspace].
// An index inside a call, a condition or a repeated block may fail harmlessly, or never be evaluated.
func findIndexed(block *config.Block, indexed map[string]bool) {
	if block.Expr("count") != nil || block.Expr("for_each") != nil {
		return
	}
	for _, attribute := range block.Attributes {
		expression := attribute.Expr
		if traversal, is := expression.(*hclsyntax.RelativeTraversalExpr); is {
			expression = traversal.Source
		}
		if index, is := expression.(*hclsyntax.IndexExpr); is && attributeOf("terraform", index.Key) == "workspace" {
			indexed[attributeOf("local", index.Collection)] = true
		}
	}
	for _, nested := range block.Blocks {
		findIndexed(nested, indexed)
	}
}

// attributeOf returns NAME for the expression ROOT.NAME, and otherwise "".
func attributeOf(root string, expression hclsyntax.Expression) string {
	reference, is := expression.(*hclsyntax.ScopeTraversalExpr)
	if !is || len(reference.Traversal) != 2 || reference.Traversal.RootName() != root {
		return ""
	}
	attribute, _ := reference.Traversal[1].(hcl.TraverseAttr)
	return attribute.Name
}
