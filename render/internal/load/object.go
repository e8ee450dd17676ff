// Package load finds a repository's Kubernetes objects, builds its Kustomize overlays, and says
// which objects are Crossplane's and which definition each of them has.
package load

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A Role is what an object is to Crossplane.
type Role string

// The roles.
const (
	XRD               Role = "xrd"
	Composition       Role = "composition"
	Function          Role = "function"
	EnvironmentConfig Role = "environment-config"
	XR                Role = "xr"
	Claim             Role = "claim"
	Managed           Role = "managed"
	// Other is any further kind of Crossplane's: a Provider, a ProviderConfig, a Usage.
	Other Role = "other"
	// CRD and Foreign objects are no part of the project, but it may use them.
	CRD     Role = "crd"
	Foreign Role = "foreign"
)

// An Object is one Kubernetes object. It is shared, and must not be changed.
type Object struct {
	// Doc knows the places. Those of an object that Kustomize built lie in several files, so take
	// a field's file from its location.
	*yamldoc.Doc
	// Fields is the Doc's value.
	Fields                            map[string]any
	Role                              Role
	APIVersion, Kind, Name, Namespace string
	// Definition is set for an XRD or a CRD that names its group and kind.
	Definition *schemas.Definition
	// Unknown are the values that hold a placeholder for another tool to fill, such as ${REGION}.
	Unknown []model.Path
	// SharesName says that the environment holds another XRD of the same name.
	SharesName bool

	// Package is nil unless the object is from one.
	Package *Package

	// onlyInTest says that a chart makes the object only in a test.
	onlyInTest  bool
	environment *Environment
	// release is nil unless a chart made the object.
	release *release
}

// newObject returns nil for a document that is no Kubernetes object.
func newObject(doc *yamldoc.Doc) *Object {
	fields, _ := doc.Value.(map[string]any)
	o := &Object{Doc: doc, Fields: fields}
	o.APIVersion, o.Kind = o.Text("apiVersion"), o.Text("kind")
	if o.APIVersion == "" || o.Kind == "" {
		return nil
	}
	o.Name, o.Namespace = o.Text("metadata", "name"), o.Text("metadata", "namespace")
	o.Definition = schemas.Define(fields)
	o.Role = o.evidentRole()
	return o
}

// Text returns the string at a path, or "".
func (o *Object) Text(path ...any) string { return function.At[string](o.Fields, path) }

// Group is the object's API group.
func (o *Object) Group() string {
	group, _ := schemas.SplitAPIVersion(o.APIVersion)
	return group
}

// Address is Kind/namespace/name, less the parts that the object lacks.
func (o *Object) Address() string {
	parts := slices.DeleteFunc([]string{o.Kind, o.Namespace, o.Name}, func(part string) bool { return part == "" })
	return strings.Join(parts, "/")
}

// IsCrossplane reports whether the object is part of the Crossplane project.
func (o *Object) IsCrossplane() bool { return o.Role != CRD && o.Role != Foreign }

// objectsIn returns a document's object, or the items of a List.
func objectsIn(doc *yamldoc.Doc) []*Object {
	o := newObject(doc)
	if o == nil {
		return nil
	}
	items, isList := o.Fields["items"].([]any)
	if !isList || !strings.HasSuffix(o.Kind, "List") {
		// SOPS removes its own record when it decrypts the file.
		delete(o.Fields, "sops")
		return []*Object{o}
	}
	var objects []*Object
	for i := range items {
		objects = append(objects, objectsIn(doc.Sub("items", i))...)
	}
	return objects
}

// CompositeType returns the type of the XRs that a Composition is for.
func (o *Object) CompositeType() (apiVersion, kind string) {
	return o.Text("spec", "compositeTypeRef", "apiVersion"), o.Text("spec", "compositeTypeRef", "kind")
}

// category is the same for objects that could stand in for each other.
func (o *Object) category() string {
	apiVersion, kind := o.CompositeType()
	group, _ := schemas.SplitAPIVersion(apiVersion)
	if o.Definition != nil {
		group, kind = o.Definition.Group, o.Definition.Kind
	}
	return strings.Join([]string{o.Group(), o.Kind, group, kind}, " ")
}

// IsSample reports whether the object only shows or tests how something is used.
func (o *Object) IsSample() bool { return o.onlyInTest || source.IsSample(o.File()) }

// HasOpenName reports whether another tool fills in the object's name.
func (o *Object) HasOpenName() bool {
	return slices.ContainsFunc(o.Unknown, func(field model.Path) bool { return field.String() == "metadata.name" })
}

// Names returns the name of each object, in a list that is never nil.
func Names(objects []*Object) []string {
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = o.Name
	}
	return names
}
