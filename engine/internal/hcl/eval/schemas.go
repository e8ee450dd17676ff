package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// sourceOf returns a provider's namespace and name, from its local name in a module.
func sourceOf(module *config.Module, name string) string {
	written := cmp.Or(module.RequiredProviders[name].Source, name)
	return cmp.Or(provider.ShortSource(written), written)
}

// providerFor returns what is known of a provider in the version that the whole root module uses, or nil.
func (e *evaluator) providerFor(module *config.Module, name string) *provider.Provider {
	source := sourceOf(module, name)
	selected, done := e.selected[source]
	// The schemas of Pulumi's own providers describe properties, not arguments.
	if !done && e.Schemas != nil && (!e.Loader.Pulumi() || !strings.HasPrefix(source, "pulumi/")) {
		requirement := provider.Requirement{Source: source, Constraints: e.constraintsOn(source), Locked: e.Locked[source], MayBeOlder: e.heldBack}
		selected = e.Schemas.Select(requirement)
		if note := e.Schemas.Note(requirement); note != "" {
			e.graph.Notes = append(e.graph.Notes, note)
		}
		e.selected[source] = selected
	}
	return selected
}

func (e *evaluator) constraintsOn(source string) string {
	constraints := map[string]bool{}
	e.tree.walk(func(n *node) {
		for name, required := range n.Module.RequiredProviders {
			if sourceOf(n.Module, name) == source {
				constraints[required.Version] = true
			}
		}
		for _, key := range n.Module.Providers.Names {
			if block := n.Module.Providers.Get(key); sourceOf(n.Module, block.Labels[0]) == source {
				constraints[config.Constant(block.Expr("version"))] = true
			}
		}
	})
	delete(constraints, "")
	return strings.Join(slices.Sorted(maps.Keys(constraints)), ",")
}

// localProvider is the name that a resource's module knows its provider by.
func localProvider(resource *config.Resource) string {
	named := resource.Expr("provider")
	if named == nil {
		return providerName(resource.ResourceType)
	}
	if references := named.Variables(); len(references) > 0 {
		return references[0].RootName()
	}
	name, _, _ := strings.Cut(providerReference(named, expr.Env{}).name, ".")
	return name
}

// providersOfResources returns the local names that a module's resources and data sources use. The result is shared.
func providersOfResources(module *config.Module) map[string]bool {
	type key struct{}
	return config.Derived(module, key{}, func() map[string]bool {
		names := map[string]bool{}
		for _, name := range module.Resources.Names {
			names[localProvider(module.Resources.Get(name))] = true
		}
		return names
	})
}

type typeKey struct {
	module               *config.Module
	provider, mode, name string
}

type foundType struct {
	schema  *provider.Schema
	unknown *provider.Fault
}

func (e *evaluator) typeOf(n *node, resource *config.Resource) (*provider.Schema, *provider.Fault) {
	key := typeKey{n.Module, localProvider(resource), resource.Mode, resource.ResourceType}
	found, done := e.types[key]
	if !done {
		found.schema, found.unknown = e.providerFor(n.Module, key.provider).Type(provider.Kind(key.mode), key.name)
		e.types[key] = found
	}
	return found.schema, found.unknown
}

// schemaOf returns nil for a type that is not known.
func (e *evaluator) schemaOf(n *node, resource *config.Resource) *provider.Schema {
	schema, _ := e.typeOf(n, resource)
	return schema
}

// usedProviders lists the sources of the providers that have a resource or a data source.
func (e *evaluator) usedProviders() map[string]bool {
	used := map[string]bool{}
	e.tree.walk(func(n *node) {
		for name := range providersOfResources(n.Module) {
			used[sourceOf(n.Module, name)] = true
		}
	})
	return used
}

// announceProviders tells a resolver that asks for them of all the providers that init would install.
func (e *evaluator) announceProviders() {
	if e.Resolver == nil || e.Resolver.OnProvider == nil {
		return
	}
	needed := e.usedProviders()
	e.tree.walk(func(n *node) {
		for name := range n.Module.RequiredProviders {
			needed[sourceOf(n.Module, name)] = true
		}
		for _, key := range n.Module.Providers.Names {
			needed[sourceOf(n.Module, n.Module.Providers.Get(key).Labels[0])] = true
		}
	})
	for source := range needed {
		if source != "hashicorp/terraform" {
			e.Resolver.OnProvider(e.Project.Path, source, e.constraintsOn(source))
		}
	}
}

// noteMissingSchemas tells which providers' arguments went unchecked.
func (e *evaluator) noteMissingSchemas() {
	var missing []string
	for source := range e.used {
		if selected, asked := e.selected[source]; asked && selected == nil {
			missing = append(missing, source)
		}
	}
	if len(missing) > 0 {
		slices.Sort(missing)
		e.graph.Notes = append(e.graph.Notes, fmt.Sprintf(
			"arguments were not checked, for want of a schema of this version of %s; give --schemas the output of `%s providers schema -json`",
			strings.Join(missing, ", "), e.command()))
	}
}

// A schemaError is a reference to an attribute that a type surely lacks.
type schemaError struct{ provider.Fault }

func (s *schemaError) Error() string { return s.Message }

// attribute returns an unknown with what the schema says of the attribute at a path.
func (i *instance) attribute(unknown *value.Value, at model.Path) (*value.Value, error) {
	field, known := i.schema.Field(at.Names()...)
	if !known {
		steps := slices.Clone(at)
		for n, step := range steps {
			if _, isIndex := step.(int); isIndex {
				steps[n] = provider.Splat{}
			}
		}
		if refused := i.schema.Reference(steps); refused != nil && refused.Certain && !i.scope.addedByPulumi(at) {
			return nil, &schemaError{*refused}
		}
		return unknown, nil
	}
	if field.Sensitive {
		unknown = unknown.Mark(value.Sensitive)
	}
	// Another version may have other attributes in an object, or an object in place of a list.
	if field.Names != nil && !i.scope.providerFor(i.scope.node.Module, localProvider(i.block)).Exact() {
		return unknown, nil
	}
	return unknown.Typed(field.Type.WithoutOptionalAttributesDeep()), nil
}

// conformed returns a known argument in the type that a reference to it has.
func (i *instance) conformed(argument *value.Value, name string) *value.Value {
	field, known := i.schema.Field(name)
	if !known || field.Names != nil || !argument.Known() && !field.Type.IsPrimitiveType() {
		return argument
	}
	if converted, err := argument.Convert(field.Type); err == nil {
		return converted
	}
	return argument
}

// isSingleBlock reports whether a reference to a nested block gives an object, and not a list.
func (i *instance) isSingleBlock(at model.Path) bool {
	field, known := i.schema.Field(at.Names()...)
	return known && field.Type.IsObjectType()
}

// checkProviderFunction refuses provider::NAME::FUNCTION if that provider surely has no such function.
func (s *scope) checkProviderFunction(name string) error {
	parts := strings.Split(name, "::")
	if len(parts) != 3 || parts[0] != "provider" || parts[1] == "terraform" {
		return nil
	}
	if _, refused := s.providerFor(s.node.Module, parts[1]).Function(parts[2]); refused != nil && refused.Certain {
		return &schemaError{*refused}
	}
	return nil
}
