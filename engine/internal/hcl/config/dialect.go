package config

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
)

// A flag is a property of a module that is computed once.
type flag struct {
	once  sync.Once
	value bool
}

func (f *flag) get(compute func() bool) bool {
	f.once.Do(func() { f.value = compute() })
	return f.value
}

// UsesTofuFeatures reports whether the module has something that Terraform would not accept.
func (m *Module) UsesTofuFeatures() bool {
	return m.tofuFeatures.get(func() bool {
		return m.Encryption != nil || slices.ContainsFunc(m.Files, IsTofuFile) || slices.ContainsFunc(m.Blocks, m.onlyInTofu) ||
			m.Backend != nil && !m.Backend.FromJSON() && len(m.Backend.References()) > 0 ||
			m.usesAny("tofu.workspace", "tofu.applying", "base64gunzip", "cidrcontains", "urldecode")
	})
}

// onlyInTofu and onlyInTerraform see, in a shallow module, only the content that needsContent asks for.
func (m *Module) onlyInTofu(block *Block) bool {
	switch block.Type {
	case "language":
		return true
	case "provider":
		return block.Expr("for_each") != nil
	case "resource":
		return block.Lifecycle("enabled") != nil || block.Lifecycle("destroy") != nil || len(m.References(block.Lifecycle("prevent_destroy"))) > 0
	case "data", "ephemeral":
		return block.Lifecycle("enabled") != nil
	case "module":
		return block.Lifecycle("enabled") != nil || strings.HasPrefix(Constant(block.Expr("source")), "oci://") ||
			m.usesPlainVariable(block.Expr("source")) || m.usesPlainVariable(block.Expr("version"))
	}
	return false
}

func (m *Module) usesPlainVariable(expression hclsyntax.Expression) bool {
	return slices.ContainsFunc(m.References(expression), func(r Reference) bool {
		variable := m.Variables.Get(r[1])
		return r[0] == "var" && variable != nil && !variable.Const
	})
}

// UsesTerraformFeatures reports whether the module has something that OpenTofu would not accept.
func (m *Module) UsesTerraformFeatures() bool {
	return m.terraformFeatures.get(func() bool {
		return slices.ContainsFunc(m.Blocks, onlyInTerraform) || m.usesAny("convert")
	})
}

func onlyInTerraform(block *Block) bool {
	switch block.Type {
	case "action":
		return true
	case "resource":
		return block.Nested("lifecycle").Nested("action_trigger") != nil
	case "output":
		return block.Expr("type") != nil
	case "module":
		return block.Expr("ignore_nested_deprecations") != nil
	case "removed":
		return block.Nested("connection") != nil
	case "terraform":
		backend := block.Nested("backend")
		return backend != nil && slices.Contains(backend.Labels, "oci")
	}
	return false
}

// usesAny looks for calls of functions, and for references of two names. It searches the text first,
// which spares nearly all files a walk.
func (m *Module) usesAny(names ...string) bool {
	found := false
	visit := func(node hclsyntax.Node) hcl.Diagnostics {
		switch x := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			found = found || slices.Contains(names, expr.FunctionName(x))
		case *hclsyntax.ScopeTraversalExpr:
			r := ReferenceOf(x.Traversal)
			found = found || slices.Contains(names, r[0]+"."+r[1])
		}
		return nil
	}
	for _, name := range m.Files {
		if !containsAny(m.Loader.file(name).text, names...) {
			continue
		}
		if body := m.Loader.deepLoader().file(name).body; body != nil {
			_ = hclsyntax.VisitAll(body, visit)
		}
	}
	return found
}
