package behavior

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A uniqueName is a name that only one resource can have. Two collide if they are equal.
type uniqueName struct {
	// what is "object" or "external".
	what, kind, name string
	// parent tells what the resource lives in, such as a namespace or a database server. place
	// tells the account and the region, which many XRs are expected to share.
	parent, place string
}

func (c uniqueName) path() model.Path {
	if c.what == "object" {
		return model.Path{"metadata", "name"}
	}
	return model.ParsePath(catalog.ExternalNameField)
}

// alike reports whether two names differ only in what many XRs share, as they do a namespace.
func (c uniqueName) alike(other uniqueName) bool {
	return other.what == c.what && other.name == c.name && (c.what == "object" || other.parent == c.parent)
}

func externalName(object function.Object) string {
	return function.Text(object, "metadata", "annotations", "crossplane.io/external-name")
}

// uniqueNames lists the names that a Composition gave one of an XR's resources.
func uniqueNames(n *simulate.Node, resource string) []uniqueName {
	r, found := n.Last().Resource(resource)
	if !found {
		return nil
	}
	kind := n.Composition.Kind(r.Object)
	if kind.Class == kinds.Managed && !kinds.PoliciesOf(r.Object).Creates {
		return nil
	}
	var all []uniqueName
	// Later passes take the name from the object that exists.
	if name := function.Text(created(n, resource).Written, "metadata", "name"); name != "" {
		all = append(all, uniqueName{what: "object", kind: kind.Type(), name: name, parent: function.Text(r.Object, "metadata", "namespace")})
	}
	external := uniqueName{what: "external", kind: kind.Type(), name: externalName(r.Object)}
	// provider-kubernetes goes by the manifest's name, and ignores the external one.
	if kind.Class == kinds.Managed && kinds.Wrapped(r.Object) == nil && external.name != "" && external.locate(r.Object) {
		all = append(all, external)
	}
	return slices.DeleteFunc(all, func(c uniqueName) bool { return strings.Contains(c.name, NoValue) })
}

// ExternalResource returns the name of a managed resource's external resource, and a key that is the
// same for all that stand for it, in either of a provider's groups. The key is "" if it is not known.
func ExternalResource(r *model.Resource) (name, key string) {
	entry := catalog.Lookup(model.Crossplane, r.Type)
	c := uniqueName{kind: r.Type, name: externalName(r.Inputs)}
	if entry != nil {
		c.name = cmp.Or(entry.Name(r.Values), c.name)
	}
	placeUnknown := slices.ContainsFunc(r.Unknown, func(u model.Unknown) bool {
		field := model.ScalarText(u.Path[len(u.Path)-1])
		return u.Path[0] == "spec" && (mayNameParent(field) || slices.Contains([]string{"region", "location", "project"}, field))
	})
	if c.name == "" || kinds.Wrapped(r.Inputs) != nil || !c.locate(r.Inputs) || placeUnknown && c.place+c.parent != "" {
		return "", ""
	}
	return c.name, strings.Join([]string{kinds.Family(r.Type), c.name, c.parent, c.place}, "\x00")
}

// locate fills in where an external name must be unique. That is not known for a resource whose
// parent is found by a selector.
func (c *uniqueName) locate(object function.Object) (known bool) {
	settings := function.Get[function.Object](object, "spec", "forProvider")
	account := fmt.Sprint(cmp.Or(function.Text(object, "spec", "providerConfigRef", "name"), "default"), settings["project"])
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
