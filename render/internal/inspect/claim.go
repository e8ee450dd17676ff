package inspect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/reconcile"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A claim is a name that only one resource can have. Two claims collide if they are equal.
type claim struct {
	// what is "object" or "external".
	what, kind, name string
	// parent tells what the resource lives in, such as a namespace or a database server. place
	// tells the account and the region, which many XRs are expected to share.
	parent, place string
}

func (c claim) path() model.Path {
	if c.what == "object" {
		return model.Path{"metadata", "name"}
	}
	return model.ParsePath(catalog.ExternalNameField)
}

// alike reports whether two claims differ only in what many XRs share, as they do a namespace.
func (c claim) alike(other claim) bool {
	return other.what == c.what && other.name == c.name && (c.what == "object" || other.parent == c.parent)
}

func externalName(object function.Object) string {
	return function.Get[string](object, "metadata", "annotations", "crossplane.io/external-name")
}

// claims lists the names that a Composition gave one of an XR's resources.
func claims(n *reconcile.Node, resource string) []claim {
	r, found := find(n.Last(), resource)
	if !found {
		return nil
	}
	kind := n.Composition.Kind(r.Object)
	if kind.Class == kinds.Managed && !kinds.PoliciesOf(r.Object).Creates {
		return nil
	}
	var all []claim
	// Later passes take the name from the object that exists.
	if name := function.Get[string](created(n, resource).Written, "metadata", "name"); name != "" {
		all = append(all, claim{what: "object", kind: kind.Type(), name: name, parent: function.Get[string](r.Object, "metadata", "namespace")})
	}
	external := claim{what: "external", kind: kind.Type(), name: externalName(r.Object)}
	// provider-kubernetes goes by the manifest's name, and ignores the external one.
	if kind.Class == kinds.Managed && kinds.Wrapped(r.Object) == nil && external.name != "" && external.locate(r.Object) {
		all = append(all, external)
	}
	return slices.DeleteFunc(all, func(c claim) bool { return strings.Contains(c.name, NoValue) })
}

// locate fills in where an external name must be unique. That is not known for a resource whose
// parent is found by a selector.
func (c *claim) locate(object function.Object) (known bool) {
	settings := function.Get[function.Object](object, "spec", "forProvider")
	account := fmt.Sprint(function.Get[any](object, "spec", "providerConfigRef", "name"), settings["project"])
	region := fmt.Sprint(settings["region"], settings["location"])
	entry := catalog.Lookup(model.Crossplane, c.kind)
	if entry == nil || entry.NameScope == "" || settings["chart"] != nil {
		// A ProviderConfig may stand for a cluster or a server as well as for an account.
		c.parent, c.place = account, region
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			if strings.HasSuffix(key, "Selector") {
				return false
			} else if mayNameParent(key) {
				c.parent += fmt.Sprint(settings[key])
			}
		}
		return true
	}
	c.place = map[catalog.Scope]string{catalog.Account: account, catalog.Region: account + region}[entry.NameScope]
	for _, field := range entry.ScopeFields {
		value := catalog.Find(object, model.ParsePath(field))
		if value == nil {
			return false
		}
		c.parent += fmt.Sprint(value)
	}
	return true
}

func mayNameParent(field string) bool {
	return slices.ContainsFunc([]string{"id", "name", "arn", "ref", "namespace", "instance", "cluster", "server", "bucket", "zone", "parent"},
		func(suffix string) bool { return strings.HasSuffix(strings.ToLower(field), suffix) })
}
