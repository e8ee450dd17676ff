package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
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
			if id := s.valueAs(env, block.Expr("id"), cty.String, "import"); !id.Has(value.Sensitive) {
				ids[target] = id.Str()
			}
		}
	}
	return ids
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
