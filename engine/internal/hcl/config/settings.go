package config

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A RequiredProvider is an entry of required_providers. What the entry does not say is empty.
type RequiredProvider struct {
	Source, Version string
	// Aliases are its configuration_aliases without the provider's name: "west" for aws.west.
	Aliases []string
}

func (m *Module) addSettings(settings *Block) {
	for _, block := range settings.Blocks {
		switch block.Type {
		case "backend", "cloud":
			m.Backend = block
		case "encryption":
			m.Encryption = block
		case "required_providers":
			m.addRequiredProviders(block)
		}
	}
}

// addRequiredProviders lets an override, which comes later, replace an entry whole.
func (m *Module) addRequiredProviders(block *Block) {
	if m.RequiredProviders == nil {
		m.RequiredProviders = map[string]RequiredProvider{}
	}
	for _, entry := range block.Attributes {
		m.RequiredProviders[entry.Name] = newRequiredProvider(entry.Expr)
	}
}

func newRequiredProvider(expression hclsyntax.Expression) RequiredProvider {
	object, isObject := expression.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		return RequiredProvider{Version: Constant(expression)}
	}
	var required RequiredProvider
	for _, item := range object.Items {
		switch KeyName(item.KeyExpr) {
		case "source":
			required.Source = Constant(item.ValueExpr)
		case "version":
			required.Version = Constant(item.ValueExpr)
		case "configuration_aliases":
			required.Aliases = aliasesIn(item.ValueExpr)
		}
	}
	return required
}

func aliasesIn(expression hclsyntax.Expression) []string {
	list, isList := expression.(*hclsyntax.TupleConsExpr)
	if !isList {
		return nil
	}
	var aliases []string
	for _, item := range list.Exprs {
		reference, isReference := Unquoted(item).(*hclsyntax.ScopeTraversalExpr)
		if isReference && len(reference.Traversal) == 2 {
			aliases = append(aliases, ReferenceOf(reference.Traversal)[1])
		}
	}
	return aliases
}

// KeyName returns the key of an object's item if it is a bare word or a plain string, or "".
func KeyName(key hclsyntax.Expression) string {
	if wrapper, isWrapped := key.(*hclsyntax.ObjectConsKeyExpr); isWrapped {
		return cmp.Or(hcl.ExprAsKeyword(wrapper), Constant(wrapper.Wrapped))
	}
	return Constant(key)
}

// addRequiredVersions lets the constraints of an override file replace all earlier ones.
func (m *Module) addRequiredVersions() {
	lastFile := ""
	for _, block := range m.Blocks {
		constraint, _ := LiteralText(block.Expr("required_version"))
		constraint = strings.TrimSpace(constraint)
		if block.Type != "terraform" || constraint == "" {
			continue
		}
		at := block.Range()
		if InOverride(at) && at.Filename != lastFile {
			m.RequiredVersions = nil
		}
		m.RequiredVersions = append(m.RequiredVersions, constraint)
		lastFile = at.Filename
	}
}
