package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// ForPulumi returns a loader of the same tree for Pulumi HCL, which adds a few names to the language and ignores others.
func (l *Loader) ForPulumi() *Loader {
	return &Loader{Tree: l.Tree, foreign: l.foreign, loaded: &loaded{pulumi: true}}
}

// Pulumi reports whether the loader reads Pulumi HCL.
func (l *Loader) Pulumi() bool { return l.pulumi }

// takenByPulumi are the names in each type of block that Pulumi reads itself, or ignores.
var takenByPulumi = map[string][]string{
	"resource":  {"pulumi", "timeouts", "providers"},
	"data":      {"pulumi", "timeouts"},
	"module":    {"pulumi"},
	"provider":  {"pulumi"},
	"terraform": {"required_version_range", "component", "package", "backend", "required_version", "experiments", "provider_meta"},
}

// newPulumiBlock leaves of a top-level block what means the same as in OpenTofu.
func newPulumiBlock(syntax *hclsyntax.Block) *Block {
	taken := takenByPulumi[syntax.Type]
	body, shared := *syntax.Body, *syntax
	body.Attributes = maps.Clone(body.Attributes)
	maps.DeleteFunc(body.Attributes, func(name string, argument *hclsyntax.Attribute) bool {
		// An argument called pulumi is the provider's or the module's, except in JSON, where blocks look like arguments.
		return slices.Contains(taken, name) && (name != "pulumi" || InJSON(argument.NameRange))
	})
	body.Blocks = slices.DeleteFunc(slices.Clone(body.Blocks), func(nested *hclsyntax.Block) bool { return slices.Contains(taken, nested.Type) })
	shared.Body = &body
	block := newBlock(&shared)
	if options := pulumiOptions(syntax.Body); options != nil && slices.Contains(taken, "pulumi") {
		block.Pulumi = newBlock(options)
	}
	return block
}

func pulumiOptions(body *hclsyntax.Body) *hclsyntax.Block {
	for _, nested := range body.Blocks {
		if nested.Type == "pulumi" {
			return nested
		}
	}
	argument := body.Attributes["pulumi"]
	if argument == nil || !InJSON(argument.NameRange) {
		return nil
	}
	options := &hclsyntax.Block{Type: "pulumi", TypeRange: argument.NameRange, Body: &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}}
	if object, isObject := argument.Expr.(*hclsyntax.ObjectConsExpr); isObject {
		for _, item := range object.Items {
			name, at := KeyName(item.KeyExpr), item.KeyExpr.Range()
			options.Body.Attributes[name] = &hclsyntax.Attribute{Name: name, Expr: item.ValueExpr, NameRange: at, SrcRange: at}
		}
	}
	return options
}

// IsPulumiName reports whether a reference is to something that only Pulumi HCL has: its own
// settings, a call block, the error in recover, or a provider's configuration.
func (m *Module) IsPulumiName(r Reference) bool {
	if !m.Loader.pulumi {
		return false
	}
	isProvider := m.Providers.Get(r[0]+"."+r[1]) != nil || m.Providers.Get(r[0]) != nil
	isOwn := slices.Contains([]string{"pulumi", "call", "error"}, r[0])
	return (isOwn || isProvider) && m.Resources.Get(r[0]+"."+r[1]) == nil
}
