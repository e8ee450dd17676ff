package simulate

import (
	"cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// XR returns what Crossplane reconciles for an XR or a claim that gets the Composition.
func (c *Composition) XR(address string, object function.Object, tracers *tracer.Set) *XR {
	xr := &XR{Address: address, Composition: c, Legacy: isLegacy(object, c.XRD) || c.XRD == nil && c.Legacy}
	apiVersion, kind := c.Object.CompositeType()
	suffix := tracers.Text(tracer.Tracer{Origin: model.Origin{Kind: model.FromResource, Address: address, Attribute: "metadata.name"}})
	if object["kind"] != kind {
		object = run.Claimed(object, kind, suffix)
	}
	if c.Type != nil {
		object = c.Type.Default(object)
	}
	// The API server ignores the status of a new object, and serves it in the Composition's version.
	metadata := function.Shallow(function.Get[function.Object](object, "metadata"))
	object = function.With(object, "metadata", metadata)
	delete(object, "status")
	object["apiVersion"] = apiVersion
	if function.Text(metadata, "name") == "" {
		metadata["name"] = function.Text(metadata, "generateName") + suffix
	}
	switch {
	case c.Type == nil:
	case c.Type.Scope == schemas.Namespaced:
		metadata["namespace"] = cmp.Or(function.Text(metadata, "namespace"), "default")
	default:
		delete(metadata, "namespace")
	}
	xr.Object = object
	return xr
}

// BareXR returns an XR of the Composition's kind with nothing but a name.
func (c *Composition) BareXR() function.Object {
	apiVersion, kind := c.Object.CompositeType()
	return function.Object{"apiVersion": apiVersion, "kind": kind, "metadata": function.Object{"name": "bare"}}
}
