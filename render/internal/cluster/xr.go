package cluster

import (
	"cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/reconcile"
	"github.com/iac-advisor/iac-advisor/render/internal/tracer"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// XR returns what Crossplane reconciles for an XR or a claim that gets the Composition.
func (c *Composition) XR(address string, object function.Object, tracers *tracer.Set) *reconcile.XR {
	xr := &reconcile.XR{Address: address, Composition: c.Composition, Legacy: isLegacy(object, c.XRD) || c.XRD == nil && c.Legacy}
	written := object
	if object = function.Copy(object); c.Type != nil {
		object = c.Type.Default(object)
	}
	// The API server ignores the status of a new object, and serves it in the Composition's version.
	delete(object, "status")
	object["apiVersion"], object["kind"] = compositeType(c.Object)
	metadata, spec := ensure(object, "metadata"), ensure(object, "spec")
	suffix := func() string {
		return tracers.Text(tracer.Tracer{Origin: model.Origin{Kind: model.FromResource, Address: address, Attribute: "metadata.name"}})
	}
	if function.Get[string](metadata, "name") == "" {
		metadata["name"] = function.Get[string](metadata, "generateName") + suffix()
	}
	if written["kind"] != object["kind"] {
		bindClaim(written, metadata, spec, suffix())
	}
	switch {
	case c.Type == nil:
	case c.Type.Scope == schemas.Namespaced:
		metadata["namespace"] = cmp.Or(function.Get[string](metadata, "namespace"), "default")
	default:
		delete(metadata, "namespace")
	}
	xr.Object = object
	return xr
}

// BareXR returns an XR of the Composition's kind with nothing but a name.
func (c *Composition) BareXR() function.Object {
	apiVersion, kind := compositeType(c.Object)
	return function.Object{"apiVersion": apiVersion, "kind": kind, "metadata": function.Object{"name": "bare"}}
}

// bindClaim turns the copy of a claim into its XR, whose name Crossplane draws at random.
func bindClaim(claim, metadata, spec function.Object, suffix string) {
	name, namespace := function.Get[string](metadata, "name"), cmp.Or(function.Get[string](metadata, "namespace"), "default")
	metadata["name"], metadata["generateName"] = name+"-"+suffix, name+"-"
	labels := ensure(metadata, "labels")
	labels["crossplane.io/claim-name"], labels["crossplane.io/claim-namespace"] = name, namespace
	for _, own := range []string{"writeConnectionSecretToRef", "publishConnectionDetailsTo", "compositeDeletePolicy", "resourceRef"} {
		delete(spec, own)
	}
	spec["claimRef"] = function.Object{"apiVersion": claim["apiVersion"], "kind": claim["kind"], "name": name, "namespace": namespace}
}

func ensure(parent function.Object, key string) function.Object {
	child, ok := parent[key].(function.Object)
	if !ok {
		child = function.Object{}
		parent[key] = child
	}
	return child
}
