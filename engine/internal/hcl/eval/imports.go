package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/static"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// imports returns the id that each address is imported by, which is empty if it is not known.
func (e *evaluator) imports() map[string]string {
	s, ids := e.root, map[string]string{}
	for _, block := range s.node.Module.Imports {
		for _, env := range s.importEnvs(block) {
			target := parseAddress(block.Expr("to"), env).String()
			ids[target] = ""
			if block.Expr("id") == nil {
				continue
			}
			ids[target] = s.importID(env, block.Expr("id"))
		}
	}
	return ids
}

func (s *scope) importID(env expr.Env, expression hclsyntax.Expression) string {
	id := s.valueAs(env, expression, cty.String, "import")
	// Terraform takes the mark off.
	if s.Static.Dialect == static.OpenTofu && !s.Static.Disputed && surelyMarked(id, value.Sensitive) {
		err := &advisedError{"the id of an import must not be sensitive, since the plan shows it", "pass it through nonsensitive()"}
		s.refuse(err, expression.Range(), sources{subject: "import", expression: expression})
	}
	if id.Has(value.Sensitive) {
		return ""
	}
	return id.Str()
}

func (s *scope) importEnvs(block *config.Block) []expr.Env {
	if block.Expr("for_each") == nil {
		return []expr.Env{s.env}
	}
	var envs []expr.Env
	source := s.value(s.env, block.Expr("for_each"), "import")
	for name, item := range source.All() {
		envs = append(envs, s.env.With("each", entry(name, item).Under(source)))
	}
	return envs
}

// removals that do not say whether to destroy do so in Terraform, and forget in OpenTofu.
func (n *node) removals(destroyByDefault bool) []model.Removal {
	var removals []model.Removal
	for _, block := range n.Module.Removed {
		from := parseAddress(block.Expr("from"), expr.Env{})
		if len(from) == 0 || slices.ContainsFunc(from, func(s step) bool { return s.key.kind != noKey }) {
			continue
		}
		destroy := block.Lifecycle("destroy")
		removals = append(removals, model.Removal{Address: n.prefix + from.String(), Destroy: config.IsTrue(destroy) || destroy == nil && destroyByDefault})
	}
	return removals
}
