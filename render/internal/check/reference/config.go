package reference

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
)

// ConfigName is where a managed resource names its ProviderConfig.
var ConfigName = model.Path{"spec", "providerConfigRef", "name"}

func isProviderConfig(kind string) bool {
	return kind == "ProviderConfig" || kind == "ClusterProviderConfig"
}

// serves reports whether the ProviderConfigs of one group are for the resources of another.
func serves(configGroup, group string) bool { return strings.HasSuffix("."+group, "."+configGroup) }

// Configures reports whether an object is the ProviderConfig that a managed resource names.
func Configures(config, object function.Object) bool {
	return mayConfigure(config, object) && function.Text(config, "metadata", "name") == function.Text(object, "spec", "providerConfigRef", "name")
}

func mayConfigure(config, object function.Object) bool {
	kind := function.Text(config, "kind")
	return isProviderConfig(kind) && serves(function.Group(config), function.Group(object)) && cmp.Or(function.Text(object, "spec", "providerConfigRef", "kind"), kind) == kind
}

// ProviderConfig returns nil unless a managed resource names a ProviderConfig that is neither among
// those of its provider in the repository, nor among the other objects of its XR.
func (d *Declared) ProviderConfig(object function.Object, siblings []function.Object) *model.UnresolvedReference {
	name := function.Text(object, "spec", "providerConfigRef", "name")
	if name == "" || name == "default" {
		return nil
	}
	family := ""
	var choices []string
	consider := func(config function.Object, deployed bool) {
		group := kinds.Family(function.Group(config))
		if deployed && isProviderConfig(function.Text(config, "kind")) && serves(group, kinds.Family(function.Group(object))) {
			family = group
		}
		if mayConfigure(config, object) {
			choices = append(choices, function.Text(config, "metadata", "name"))
		}
	}
	for _, config := range d.configs {
		if config.HasOpenName() && mayConfigure(config.Fields, object) {
			return nil
		}
		consider(config.Fields, isDeployed(config))
	}
	for _, sibling := range siblings {
		consider(sibling, true)
	}
	if family == "" || slices.Contains(choices, name) {
		return nil
	}
	kind := cmp.Or(function.Text(object, "spec", "providerConfigRef", "kind"), "ProviderConfig")
	return unresolved("provider-config", kind+"."+family, name, choices)
}

// WithoutComposedConfigs drops the facts about ProviderConfigs of a kind that another Composition
// composes, since its XRs may give them any name.
func WithoutComposedConfigs(facts []*model.Fact) []*model.Fact {
	composers := map[string][]string{}
	for _, fact := range facts {
		if composed, is := fact.Data.(*model.ComposedKind); is && isProviderConfig(composed.Kind) {
			kind := composed.Kind + "." + kinds.Family(composed.Group)
			composers[kind] = append(composers[kind], *composed.Composition)
		}
	}
	return slices.DeleteFunc(facts, func(fact *model.Fact) bool {
		data, is := fact.Data.(*model.UnresolvedReference)
		return is && slices.ContainsFunc(composers[data.Kind], func(name string) bool { return data.Composition == nil || *data.Composition != name })
	})
}
