package graph

import (
	"encoding/json"
	"maps"

	"github.com/iac-advisor/iac-advisor/engine"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// triggerInput shows the option replacementTrigger among the inputs, where Diff compares it.
const triggerInput = "replacementTrigger"

func (b *Builder) addResource(i *instance) {
	resource := &model.Resource{
		Address: i.address, Type: i.Type, Name: i.name, Mode: modeOf(i.Registration), Parent: b.address(i.Parent),
		Source: i.source, Dependencies: b.addresses(i.Dependencies), Lifecycle: b.lifecycle(i), Provider: b.provider(i),
		Uncertain: i.uncounted || i.name != i.Name,
		Details:   map[string]any{monitor.AutoNamedDetail: i.AutoNamed, engine.OpaqueDetail: i.Remote},
	}
	if i.NeverDeletesFirst {
		resource.Details[engine.NeverDeletesFirstDetail] = true
	}
	var twin any = absent{}
	if i.twin != nil {
		twin = inputsOf(i.twin)
	}
	reader := b.newReader(subject{address: i.address, name: i.name, source: i.source, owner: i, entry: catalog.Lookup(model.Pulumi, i.Type)})
	resource.Values = reader.readAll(inputsOf(i.Registration), twin)
	reader.noteWarning(nil, i.Name)
	b.Graph.Resources = append(b.Graph.Resources, resource)

	if parent := b.instances[i.Parent]; i.inCallback && i.ownCall && !i.Read && (parent == nil || !parent.inCallback || parent.Custom) {
		b.Graph.Facts = append(b.Graph.Facts, &model.Fact{Address: i.address, Data: &model.ResourceInCallback{}, Source: i.source})
	}
	if i.Type == urn.StackReferenceType {
		b.Graph.Declarations = append(b.Graph.Declarations, &model.Declaration{
			Kind: "stack_reference", Name: i.name, Values: resource.Values, Source: i.source,
		})
	}
}

func inputsOf(r *monitor.Registration) map[string]any {
	if r.ReplacementTrigger == nil {
		return r.Inputs
	}
	inputs := maps.Clone(r.Inputs)
	inputs[triggerInput] = r.ReplacementTrigger
	return inputs
}

func modeOf(r *monitor.Registration) model.Mode {
	switch {
	case r.Read:
		return model.Read
	case !r.Custom:
		return model.Component
	}
	return model.Managed
}

func (b *Builder) lifecycle(i *instance) model.Lifecycle {
	lifecycle := model.Lifecycle{
		Protect: i.Protect != nil && *i.Protect, Retain: i.Retain != nil && *i.Retain,
		CreateFirst: !i.DeleteBeforeReplace, DeletedWith: b.address(i.DeletedWith),
		IgnoreChanges: paths(i.IgnoreChanges), ReplaceOnChanges: paths(i.ReplaceOnChanges),
		Import: i.ID != nil && !i.Read,
	}
	for _, former := range i.FormerURNs {
		lifecycle.Aliases = append(lifecycle.Aliases, b.placeholders.Scrub(former))
	}
	for _, address := range b.addresses(i.ReplaceWith) {
		lifecycle.ReplaceTriggers = append(lifecycle.ReplaceTriggers, model.Origin{Kind: model.FromResource, Address: address, Attribute: "id"})
	}
	if id, known := i.ID.(string); known && lifecycle.Import && i.twin != nil && i.twin.ID == i.ID {
		lifecycle.ImportID = id
	}
	// The engine compares a trigger only with an earlier one: adding or removing it replaces nothing.
	has, had := i.ReplacementTrigger != nil, b.hadTrigger(i)
	switch {
	case has && had:
		lifecycle.ReplaceOnChanges = append(lifecycle.ReplaceOnChanges, model.Path{triggerInput})
	case has || had:
		lifecycle.IgnoreChanges = append(lifecycle.IgnoreChanges, model.Path{triggerInput})
	}
	return lifecycle
}

func (b *Builder) hadTrigger(i *instance) bool {
	prior := b.prior[i.Result.Subject.Seed]
	if prior == nil {
		return false
	}
	_, had := prior.Inputs[triggerInput]
	return had
}

func paths(written []string) []model.Path {
	var parsed []model.Path
	for _, text := range written {
		if path := model.ParsePath(text); len(path) > 0 {
			parsed = append(parsed, path)
		}
	}
	return parsed
}

// providerKeys name a provider's account and region, in its config and in a resource's inputs.
var providerKeys = map[string]struct{ account, region string }{
	"aws": {"allowedAccountIds", "region"}, "aws-native": {"allowedAccountIds", "region"},
	"gcp": {"project", "region"}, "google-native": {"project", "region"},
	"azure": {"subscriptionId", "location"}, "azure-native": {"subscriptionId", "location"},
	"kubernetes": {"context", ""},
}

func (b *Builder) provider(i *instance) model.Provider {
	name := urn.Package(i.Type)
	keys := providerKeys[name]
	provider := model.Provider{Name: name, Account: b.providerSetting(i, keys.account), Region: b.providerSetting(i, keys.region)}
	if keys.account == "allowedAccountIds" {
		var accounts []any
		if err := json.Unmarshal([]byte(provider.Account), &accounts); err != nil || len(accounts) != 1 {
			accounts = []any{""}
		}
		provider.Account, _ = accounts[0].(string)
	}
	provider.DefaultTags = b.defaultTags(i)
	return provider
}

// defaultTags returns nil for a provider that has no default tags or labels.
func (b *Builder) defaultTags(i *instance) *model.Values {
	name := urn.Package(i.Type)
	key := project.DefaultTagsKey(name)
	explicit := b.instances[i.Provider]
	switch {
	case explicit == nil:
		return b.stack.DefaultTags(name)
	case key == "" || explicit.Inputs[key] == nil:
		return nil
	}
	return project.ParseDefaultTags(name, knownText(explicit, key))
}

// providerSetting looks at the resource, and then at its explicit provider or else the config.
func (b *Builder) providerSetting(i *instance, key string) string {
	switch explicit := b.instances[i.Provider]; {
	case key == "":
		return ""
	case i.Inputs[key] != nil:
		return knownText(i, key)
	case explicit != nil:
		return knownText(explicit, key)
	}
	setting := b.stack.Settings[urn.Package(i.Type)+":"+key]
	if setting == nil || setting.HasEncrypted() {
		return ""
	}
	return asText(setting.Value)
}

func knownText(i *instance, key string) string {
	if _, secret := property.Reveal(i.Inputs[key]); secret || i.twin == nil || asText(i.Inputs[key]) != asText(i.twin.Inputs[key]) {
		return ""
	}
	return asText(i.Inputs[key])
}

func asText(value any) string {
	if text, isText := value.(string); isText || value == nil || property.IsUnknown(value) {
		return text
	}
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
