package standalone

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// A composite is an XR with its defaults, and the Composition that renders it.
type composite struct {
	object      function.Object
	legacy      bool
	composition *run.Composition
	// known is nil without an XRD.
	known *schemas.Type
}

// readComposite reads the XR, or the claim that stands for one, and checks that the Composition is for it.
func readComposite(request Request, composition function.Object, compiled *run.Composition) (*composite, error) {
	doc, err := readOne(request.XR, "")
	if err != nil {
		return nil, err
	}
	xr := &composite{object: fields(doc), legacy: compiled.Legacy, composition: compiled}
	kind := function.Text(xr.object, "kind")
	wanted := function.Get[function.Object](composition, "spec", "compositeTypeRef")
	// Without an XRD, only the convention of its name tells a claim.
	isClaim := wanted["kind"] == "X"+kind || wanted["kind"] == "Composite"+kind
	if request.XRD != "" {
		definition, err := xr.define(request.XRD)
		if err != nil {
			return nil, err
		}
		isClaim = definition.ClaimKind == kind
	}
	if function.Text(xr.object, "metadata", "name") == "" {
		return nil, doc.Errorf(model.Path{"metadata"}, "the XR needs a metadata.name")
	}
	if isClaim {
		xr.object, xr.legacy = claimed(xr.object, function.Text(wanted, "kind")), true
	}
	return xr, xr.fits(doc, composition)
}

func (c *composite) define(file string) (*schemas.Definition, error) {
	doc, err := readOne(file, "CompositeResourceDefinition")
	if err != nil {
		return nil, err
	}
	apiVersion, kind := function.Text(c.object, "apiVersion"), function.Text(c.object, "kind")
	group, version := schemas.SplitAPIVersion(apiVersion)
	definition := schemas.Define(fields(doc))
	if definition != nil && definition.Group == group {
		c.known = definition.Type(version, kind)
	}
	if c.known == nil {
		return nil, doc.Errorf(nil, "the XRD does not define %s in %s", kind, apiVersion)
	}
	c.object = c.known.Default(c.object)
	c.legacy = definition.Scope == schemas.LegacyCluster
	return definition, nil
}

func (c *composite) fits(doc *yamldoc.Doc, composition function.Object) error {
	for _, key := range []string{"kind", "apiVersion"} {
		if wanted := function.Text(composition, "spec", "compositeTypeRef", key); wanted != function.Text(c.object, key) {
			return doc.Errorf(model.Path{key}, "composition's compositeTypeRef.%s (%s) does not match XR's %[1]s (%[3]s)", key, wanted, function.Text(c.object, key))
		}
	}
	path := run.OwnFields(c.legacy).Child("compositionSelector", "matchLabels")
	labels := function.At[function.Object](c.object, path)
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if function.Get[any](composition, "metadata", "labels", key) != any(function.Text(labels, key)) {
			return doc.Errorf(path.Child(key), "the Composition %q lacks the label %s: %v", c.composition.Name, key, labels[key])
		}
	}
	return nil
}

// claimed returns a claim's XR. Crossplane draws the end of its name at random.
func claimed(claim function.Object, kind string) function.Object {
	name, namespace := function.Text(claim, "metadata", "name"), cmp.Or(function.Text(claim, "metadata", "namespace"), "default")
	suffix := fmt.Sprintf("%x", sha256.Sum256([]byte(namespace+"/"+name)))[:5]
	return run.Claimed(claim, kind, suffix)
}
