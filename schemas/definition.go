package schemas

import (
	"maps"
	"slices"
	"strings"
	"sync"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// Scope says where the objects of a kind live.
type Scope string

// The scopes. LegacyCluster is that of Crossplane v1's XRs, which may have claims.
const (
	Namespaced    Scope = "Namespaced"
	Cluster       Scope = "Cluster"
	LegacyCluster Scope = "LegacyCluster"
)

// A Definition is an XRD or a CRD. Its schemas are compiled on first use, and it is safe for
// concurrent use.
type Definition struct {
	Group, Kind, Plural string
	// ClaimKind is empty unless an XRD offers a claim.
	ClaimKind string
	Scope     Scope
	// Composite marks an XRD, and V2 one that is written in the API of Crossplane v2.
	Composite, V2 bool
	// Managed marks the CRD of a managed resource.
	Managed  bool
	Versions []Version

	object map[string]any
	types  map[[2]string]*Type
}

// A Version is one of a definition's versions. Stored is an XRD's referenceable.
type Version struct {
	Name           string
	Served, Stored bool
}

// Define reads an XRD, a CRD or a ManagedResourceDefinition, which it keeps and does not change.
// It returns nil for any other object, and for one that names no group or kind.
func Define(object map[string]any) *Definition {
	d := &Definition{
		Group: textAt(object, "spec", "group"), Kind: textAt(object, "spec", "names", "kind"),
		Plural: textAt(object, "spec", "names", "plural"), Scope: Scope(textAt(object, "spec", "scope")),
		object: object, types: map[[2]string]*Type{},
	}
	group, version := SplitAPIVersion(textAt(object, "apiVersion"))
	switch textAt(object, "kind") + "." + group {
	case "CompositeResourceDefinition.apiextensions.crossplane.io":
		d.readXRD(version)
	case "ManagedResourceDefinition.apiextensions.crossplane.io":
		d.Managed = true
	case "CustomResourceDefinition.apiextensions.k8s.io":
		categories := listAt(object, "spec", "names", "categories")
		d.Managed = slices.Contains(categories, "managed") && slices.Contains(categories, "crossplane")
	default:
		return nil
	}
	if d.Group == "" || d.Kind == "" {
		return nil
	}
	for i, entry := range listAt(object, "spec", "versions") {
		d.addVersion(i, entry)
	}
	return d
}

func (d *Definition) readXRD(apiVersion string) {
	d.Composite = true
	d.V2 = apiVersion == "v2"
	d.ClaimKind = textAt(d.object, "spec", "claimNames", "kind")
	switch {
	case d.Scope != "":
	case d.V2:
		d.Scope = Namespaced
	default:
		d.Scope = LegacyCluster
	}
}

func (d *Definition) addVersion(index int, entry any) {
	version := Version{
		Name:   textAt(entry, "name"),
		Served: valueAt(entry, "served") == true,
		Stored: valueAt(entry, "referenceable") == true || valueAt(entry, "storage") == true,
	}
	d.Versions = append(d.Versions, version)
	form := wholeObject
	if d.Composite || valueAt(entry, "subresources", "status") != nil {
		form = objectWithOwnStatus
	}
	add := func(kind, plural string, scope Scope, claim bool) {
		d.types[[2]string{version.Name, kind}] = &Type{
			APIVersion: d.Group + "/" + version.Name, Kind: kind, Plural: plural, Scope: scope,
			Served: version.Served, Claim: claim, Definition: d,
			compiled: sync.OnceValue(func() *compiled { return compile(d.served(index, claim), form) }),
		}
	}
	if d.ClaimKind != "" {
		add(d.ClaimKind, textAt(d.object, "spec", "claimNames", "plural"), Namespaced, true)
	}
	add(d.Kind, d.Plural, d.Scope, false)
}

// Type returns the definition's kind, or its claim's, in a version. It is nil if there is none.
func (d *Definition) Type(version, kind string) *Type { return d.types[[2]string{version, kind}] }

// Referenceable returns the apiVersion in which Crossplane reconciles an XRD's XRs, or "" if it has none.
func (d *Definition) Referenceable() string {
	for _, version := range d.Versions {
		if version.Stored {
			return d.Group + "/" + version.Name
		}
	}
	return ""
}

// Declared returns a version's schema as its author wrote it, without the fields that Crossplane
// adds. It is nil if the schema is missing or cannot be read. Each call reads it anew.
func (d *Definition) Declared(version string) *Schema {
	index := slices.IndexFunc(d.Versions, func(v Version) bool { return v.Name == version })
	if c := compile(d.declared(index), wholeObject); c != nil {
		return c.schema
	}
	return nil
}

func (d *Definition) declared(index int) *extv1.JSONSchemaProps {
	written := valueAt(d.object, "spec", "versions", index, "schema", "openAPIV3Schema")
	var props extv1.JSONSchemaProps
	if written == nil || decode(written, &props) != nil {
		return nil
	}
	return &props
}

// served returns the schema that the API server holds for a version, or nil.
func (d *Definition) served(index int, claim bool) *extv1.JSONSchemaProps {
	if !d.Composite {
		return d.declared(index)
	}
	crd, err := d.derive(claim)
	if err != nil {
		return nil
	}
	return crd.Spec.Versions[index].Schema.OpenAPIV3Schema
}

// SplitAPIVersion returns the group, which is empty for Kubernetes' core, and the version.
func SplitAPIVersion(apiVersion string) (group, version string) {
	group, version, found := strings.Cut(apiVersion, "/")
	if !found {
		return "", apiVersion
	}
	return group, version
}

func valueAt(value any, path ...any) any {
	found, _ := model.Path(path).In(value)
	return found
}

func textAt(value any, path ...any) string {
	text, _ := valueAt(value, path...).(string)
	return text
}

func listAt(value any, path ...any) []any {
	list, _ := valueAt(value, path...).([]any)
	return list
}

func sortedKeys(object map[string]any) []string { return slices.Sorted(maps.Keys(object)) }
