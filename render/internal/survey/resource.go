package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/inspect"
	"github.com/iac-advisor/iac-advisor/render/internal/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/manifest"
	"github.com/iac-advisor/iac-advisor/render/internal/usage"
)

// addComposed adds the resources of one XR's fixed point.
func (s *survey) addComposed(t *inspect.Trial, sample string) {
	dependencies := t.Dependencies()
	address := func(name string) string { return t.AddressOf(t.Tracers().Hide(name)) }
	for _, r := range t.Last().Resources {
		resource := newResource(t.Composition.Kind(r.Object), t.Redacted[r.Name].Values, r.Object)
		resource.Address, resource.Name = s.unique(address(r.Name)), t.Tracers().Hide(r.Name)
		resource.Parent, resource.Source, resource.Wave = cmp.Or(t.Holder, t.Address), r.Origin.Source, t.Waves[r.Name]
		resource.Uncertain, resource.Sample = resource.Name != r.Name, sample
		resource.Details = map[string]any{"xr": t.Address, "composition": t.Composition.Name, "ready": r.Ready, "generated_name": t.Generated(r.Name)}
		fixName(resource)
		if t.Children[r.Name] != nil {
			resource.Mode = model.Component
		}
		for _, name := range dependencies[r.Name] {
			resource.Dependencies = append(resource.Dependencies, address(name))
		}
		slices.Sort(resource.Dependencies)
		resource.Dependencies = slices.Compact(resource.Dependencies)
		s.graph.Resources = append(s.graph.Resources, resource)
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
func (s *survey) unique(address string) string {
	if s.taken[address]++; s.taken[address] > 1 {
		return fmt.Sprintf("%s#%d", address, s.taken[address])
	}
	return address
}

// addManaged adds the managed resources that the repository holds as they are.
func (s *survey) addManaged() {
	objects := map[string]function.Object{}
	var resources []*model.Resource
	for _, o := range s.cluster.Objects {
		if usage.Is(o.Fields) {
			objects[s.addresses[o]] = o.Fields
		}
		if o.Role != manifest.Managed || isSnapshot(o) || s.isRoot(o) || !s.follows(o) {
			continue
		}
		resource := newResource(kinds.Of(o.Fields, s.cluster.Type(o.File(), o.APIVersion, o.Kind)), s.written(o), o.Fields)
		resource.Address, resource.Name, resource.Source, resource.Sample = s.unique(s.addresses[o]), o.Name, o.Source(), s.sample(o)
		objects[resource.Address], resources = o.Fields, append(resources, resource)
	}
	dependencies := usage.Dependencies(objects)
	for _, resource := range resources {
		resource.Dependencies = slices.Compact(slices.Sorted(slices.Values(dependencies[resource.Address])))
	}
	s.graph.Resources = append(s.graph.Resources, resources...)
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
		Region: cmp.Or(function.Get[string](settings, "region"), function.Get[string](settings, "location")),
	}
	if provider.Name == "gcp" {
		provider.Account = function.Get[string](settings, "project")
	}
	return provider
}
