// Package kinds knows how the objects of a kind behave once they exist: which conditions they get,
// and what their status is when they are healthy.
package kinds

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A Class says who reconciles a kind.
type Class string

// The classes. Crossplane stands for its own kinds and for those of its packages that are neither
// Managed nor known to be Composite. Custom is any other.
const (
	Builtin    Class = "builtin"
	Managed    Class = "managed"
	Composite  Class = "composite"
	Crossplane Class = "crossplane"
	Custom     Class = "custom"
)

// A Kind is what is known of one kind in one version.
type Kind struct {
	Group, Name, Plural string
	Class               Class
	// Scope is empty and Schema is nil when they are not known.
	Scope  schemas.Scope
	Schema *schemas.Schema

	known *schemas.Type
}

// Of describes an object's kind. known may be nil.
func Of(object function.Object, known *schemas.Type) *Kind {
	k := &Kind{Group: function.Group(object), Name: function.Text(object, "kind"), known: known}
	if known != nil {
		k.Plural = known.Plural
		k.Scope = known.Scope
		k.Schema = known.Schema()
	} else {
		plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: k.Name})
		k.Plural = plural.Resource
	}
	if known == nil && followsScopeConvention(k, object) {
		k.Scope = schemas.ScopeOf(function.Text(object, "apiVersion"), k.Name)
	}
	k.Class = k.classOf(object)
	return k
}

// followsScopeConvention is false for what may be another package's XR, and for the providers that
// have namespaced kinds outside the groups with the label "m".
func followsScopeConvention(k *Kind, object function.Object) bool {
	provided := function.Get[any](object, "spec", "forProvider") != nil || k.Name == "ProviderConfig" || strings.Count(k.Group, ".") > 2
	return provided && k.Group != "nop.crossplane.io" && !strings.HasSuffix(k.Group, "template.crossplane.io")
}

func (k *Kind) classOf(object function.Object) Class {
	defined := k.known != nil && k.known.Definition != nil
	switch {
	case defined && k.known.Definition.Composite:
		return Composite
	case defined && k.known.Definition.Managed, schemas.LooksManaged(object):
		return Managed
	case strings.HasSuffix(k.Group, ".crossplane.io"), strings.HasSuffix(k.Group, ".upbound.io"), k.Name == "ProviderConfig":
		return Crossplane
	case k.known != nil && !defined:
		return Builtin
	}
	return Custom
}

// Type is the kind's name in a graph.
func (k *Kind) Type() string {
	if k.Group == "" {
		return k.Name
	}
	return k.Name + "." + k.Group
}
