package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// provider returns where an instance is created. Its own region or project wins over its provider's.
// A configuredProvider is one instance of a provider block, or the provider of a root that has no such block.
type configuredProvider struct {
	model.Provider
	// id is empty if the instance is not known.
	id string
}

func (i *instance) provider() configuredProvider {
	reference := step{name: providerName(i.block.ResourceType)}
	if named := i.block.Expr("provider"); named != nil {
		reference = providerReference(named, i.env())
	}
	provider := i.scope.provider(reference)
	provider.Name = providerName(i.block.ResourceType)
	if region := i.inputs.Field("region"); region != nil && !isNull(region) {
		provider.Region = publicText(region)
	}
	if project := i.inputs.Field("project"); provider.Name == "google" && project != nil && !isNull(project) {
		provider.Account = publicText(project)
	}
	return provider
}

// providerReference reads aws, aws.west or aws.each[key].
func providerReference(expression hclsyntax.Expression, env expr.Env) step {
	if wrapped, isKey := expression.(*hclsyntax.ObjectConsKeyExpr); isKey {
		expression = wrapped.Wrapped
	}
	reference := step{name: config.Constant(expression)}
	for _, name := range namesOf(expression, env) {
		reference = step{strings.TrimPrefix(reference.name+"."+name.name, "."), name.key}
	}
	return reference
}

func (s *scope) provider(reference step) configuredProvider {
	id := reference.name + reference.key.String()
	provider, found := s.providers[id]
	if !found {
		provider = s.findProvider(reference)
		s.providers[id] = provider
	}
	return provider
}

func (s *scope) findProvider(reference step) configuredProvider {
	id := s.prefix + reference.name + reference.key.String()
	if reference.key.kind == unknownKey {
		id = ""
	}
	block := s.node.Module.Providers.Get(reference.name)
	if block != nil && (s.parent == nil || len(block.Blocks) > 0 || len(block.Attributes) > strings.Count(reference.name, ".")) {
		arguments := s.providerArguments(block, reference)
		provider := scopeOf(arguments)
		provider.DefaultTags = s.defaultTags(arguments)
		return configuredProvider{provider, id}
	}
	if s.parent == nil {
		return configuredProvider{id: id}
	}
	if passed, isMap := s.node.call.Expr("providers").(*hclsyntax.ObjectConsExpr); isMap {
		env := s.member.bind(s.parent.env)
		for _, item := range passed.Items {
			if providerReference(item.KeyExpr, env).name == reference.name {
				return s.parent.provider(providerReference(item.ValueExpr, env))
			}
		}
	}
	return s.parent.provider(reference)
}

func (s *scope) providerArguments(block *config.Block, reference step) *value.Value {
	env, subject := s.env, "provider."+reference.name
	if each := block.Expr("for_each"); each != nil {
		source := s.value(env, each, subject)
		binding := entry(source.AnyKey(), source.Element())
		for name, item := range source.All() {
			if keyOf(name) == reference.key {
				binding = entry(name, item)
			}
		}
		env = env.With("each", binding)
	}
	return s.arguments(env, block, subject)
}

func scopeOf(arguments *value.Value) model.Provider {
	text := func(path ...any) string {
		v := arguments
		for _, step := range path {
			var err error
			v, err = v.Index(value.FromPlain(step))
			if err != nil {
				return ""
			}
		}
		return publicText(v)
	}
	account := cmp.Or(text("project"), text("subscription_id"), text("config_context"))
	if arn := strings.Split(text("assume_role", "role_arn"), ":"); len(arn) > 5 {
		account = arn[4]
	}
	if allowed := arguments.Field("allowed_account_ids"); allowed != nil && len(allowed.Items()) == 1 {
		account = cmp.Or(publicText(allowed.Items()[0].Under(allowed)), account)
	}
	return model.Provider{Account: account, Region: text("region")}
}

// defaultTags returns nil for a provider that has none.
func (s *scope) defaultTags(arguments *value.Value) *model.Values {
	attribute, tags := "terraform_labels", arguments.Field("default_labels")
	if blocks := arguments.Field("default_tags"); blocks != nil {
		attribute, tags = "tags_all", blocks
		if blocks.IsSequence() && len(blocks.Items()) == 1 {
			tags = blocks.Items()[0]
		}
		if !tags.Opaque() {
			tags = tags.Field("tags")
		}
	}
	if tags == nil {
		return nil
	}
	return &s.exportValues(value.Mapping(value.Object, map[string]*value.Value{attribute: tags}), nil).values
}

// publicText returns a string that is known and no secret, or "".
func publicText(v *value.Value) string {
	if v.Has(value.Sensitive) || len(v.Secrets()) > 0 {
		return ""
	}
	return v.Str()
}

// usesProvider reports whether anything uses one of the module's provider configurations. The real
// tool does not evaluate any other.
func (s *scope) usesProvider(key string) bool {
	module := s.node.Module
	name, alias, aliased := strings.Cut(key, ".")
	if !aliased {
		return s.used[sourceOf(module, name)]
	}
	names := func(expression hclsyntax.Expression) bool {
		return config.Constant(expression) == key ||
			slices.ContainsFunc(module.References(expression), func(r config.Reference) bool { return r[0] == name && r[1] == alias })
	}
	return slices.ContainsFunc(module.Resources.Names, func(address string) bool { return names(module.Resources.Get(address).Expr("provider")) }) ||
		slices.ContainsFunc(module.Calls.Names, func(call string) bool { return names(module.Calls.Get(call).Expr("providers")) })
}
