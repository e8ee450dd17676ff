package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/check/behavior"
	"github.com/iac-advisor/iac-advisor/render/internal/check/reference"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
)

// addComposed adds the resources of one XR's fixed point.
func (b *builder) addComposed(x *behavior.SimulatedXR, sample string) {
	dependencies := x.Dependencies()
	address := func(name string) string { return x.AddressOf(x.Tracers().Hide(name)) }
	for _, r := range x.Last().Resources {
		resource := newResource(x.Composition.Kind(r.Object), x.Redacted[r.Name].Values, r.Object)
		resource.Address = b.unique(address(r.Name))
		resource.Name = x.Tracers().Hide(r.Name)
		resource.Parent = cmp.Or(x.Holder, x.Address)
		resource.Source = r.Origin.Source
		resource.Wave = x.Waves[r.Name]
		resource.Uncertain = resource.Name != r.Name
		resource.Sample = sample
		resource.Details = map[string]any{"xr": x.Address, "composition": x.Composition.Name, "ready": r.Ready, "generated_name": x.GeneratedName[r.Name]}
		fixName(resource)
		if x.Children[r.Name] != nil {
			resource.Mode = model.Component
		}
		for _, name := range dependencies[r.Name] {
			resource.Dependencies = append(resource.Dependencies, address(name))
		}
		slices.Sort(resource.Dependencies)
		resource.Dependencies = slices.Compact(resource.Dependencies)
		b.graph.Resources = append(b.graph.Resources, resource)
	}
}

// fixName makes an unknown object name the resource's own attribute, since it is settled when the
// object is created, whatever the Composition makes it from later.
func fixName(resource *model.Resource) {
	for i, unknown := range resource.Unknown {
		if path := (model.Path{"metadata", "name"}); slices.Equal(unknown.Path, path) {
			resource.Unknown[i] = model.Unknown{Path: path, Origins: []model.Origin{{Kind: model.FromResource, Address: resource.Address, Attribute: path.String()}}}
		}
	}
}

// unique numbers an address that is taken: two XRs can compose nested XRs of one name.
func (b *builder) unique(address string) string {
	b.taken[address]++
	if b.taken[address] > 1 {
		return fmt.Sprintf("%s#%d", address, b.taken[address])
	}
	return address
}

// addManaged adds the managed resources that the repository holds as they are.
func (b *builder) addManaged() {
	objects := map[string]function.Object{}
	var resources []*model.Resource
	for _, o := range b.cluster.Objects {
		if kinds.IsUsage(o.Fields) {
			objects[b.addresses[o]] = o.Fields
		}
		if o.Role != load.Managed || isSnapshot(o) || b.isRoot(o) || !b.follows(o) {
			continue
		}
		resource := newResource(kinds.Of(o.Fields, b.cluster.Type(o.File(), o.APIVersion, o.Kind)), b.written(o), o.Fields)
		resource.Address = b.unique(b.addresses[o])
		resource.Name = o.Name
		resource.Source = o.Source()
		resource.Sample = b.sample(o)
		objects[resource.Address] = o.Fields
		b.addReferences(o)
		resources = append(resources, resource)
	}
	dependencies := kinds.UsageDependencies(objects)
	for _, resource := range resources {
		resource.Dependencies = slices.Compact(slices.Sorted(slices.Values(dependencies[resource.Address])))
	}
	b.graph.Resources = append(b.graph.Resources, resources...)
}

// addReferences reports the Provider or ProviderConfig that a managed resource needs and the repository lacks.
func (b *builder) addReferences(o *load.Object) {
	add := func(data *model.UnresolvedReference, field model.Path) {
		if data == nil || isSample(o) || slices.ContainsFunc(o.Unknown, field.HasPrefix) {
			return
		}
		// One finding is enough for a name that many resources share.
		key := [2]string{data.What, data.Name}
		if !b.unresolved[key] {
			b.unresolved[key] = true
			data.Resource = b.addresses[o]
			b.graph.Facts = append(b.graph.Facts, &model.Fact{Address: b.addresses[o], Data: data, Source: model.Source{Location: o.Locate(field)}})
		}
	}
	add(b.declared.Provider(o.Fields), model.Path{"apiVersion"})
	add(b.declared.ProviderConfig(o.Fields, nil), reference.ConfigName)
}

func newResource(kind *kinds.Kind, values model.Values, object function.Object) *model.Resource {
	resource := &model.Resource{Type: kind.Type(), Values: values}
	switch kind.Class {
	case kinds.Composite:
		resource.Mode = model.Component
	case kinds.Managed:
		policies := kinds.PoliciesOf(object)
		if policies.ObserveOnly() {
			resource.Mode = model.Read
		}
		resource.Lifecycle = model.Lifecycle{Retain: !policies.Deletes, NoUpdate: !policies.Updates}
		resource.Provider = providerOf(kind, values.Inputs)
	default:
		resource.Provider.Name = "kubernetes"
	}
	return resource
}

// providerOf reads what a managed resource says of its scope. A ProviderConfig's name does not tell
// the account, so only a Google project is ever known.
func providerOf(kind *kinds.Kind, inputs function.Object) model.Provider {
	settings := function.Get[function.Object](inputs, "spec", "forProvider")
	labels := slices.DeleteFunc(strings.Split(kind.Group, "."), func(label string) bool { return label == "m" })
	provider := model.Provider{
		Name:   labels[max(len(labels)-3, 0)],
		Region: cmp.Or(function.Text(settings, "region"), function.Text(settings, "location")),
	}
	if provider.Name == "gcp" {
		provider.Account = function.Text(settings, "project")
	}
	return provider
}
