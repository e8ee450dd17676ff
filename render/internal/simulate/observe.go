package simulate

import (
	"encoding/base64"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
)

// An observer simulates what a control plane adds to one object.
type observer struct {
	tracers *tracer.Set
	kind    *kinds.Kind
	// name is the composition resource name, and origin is that of the whole object.
	name    string
	origin  model.Origin
	healthy bool
	// wrapsSecret marks an Object of provider-kubernetes whose manifest is a Secret.
	wrapsSecret bool
	// public marks an object that holds no secret, whatever its fields are called.
	public bool
}

// Observe returns a composed resource as Crossplane finds it some time after it was applied. An
// unhealthy one keeps its ids and connection details, and loses only the signs of health.
func (n *Node) Observe(name string, object function.Object, healthy bool) function.Resource {
	set := n.Composition.Reads
	o := observer{tracers: n.Tracers(), kind: n.Composition.Kind(object), name: name, origin: n.origin(name, nil), healthy: healthy}
	o.wrapsSecret = kinds.Wrapped(object)["kind"] == "Secret"
	child := n.Children[name]
	if child != nil && len(child.Passes) > 0 {
		object = child.Last().XR
	} else {
		object = n.started(o, object)
	}
	observed := function.Resource{Object: o.withConditions(object, set.Conditions)}
	if child != nil && child.Settled() && !child.Composition.Reads.Opaque && !child.Composition.Reads.Loose {
		observed.ConnectionDetails = child.State.Details
		if !child.Legacy {
			observed.ConnectionDetails = nil
		}
		observed.Object = o.fill(observed.Object, slices.DeleteFunc(slices.Clone(set.Observed), func(r static.Read) bool { return !r.Check }))
		return observed
	}
	observed.Object = o.fill(observed.Object, set.Observed)
	if set.Opaque || set.Loose {
		observed.Object = o.fill(observed.Object, statusReads(o.kind.Schema))
	}
	observed.ConnectionDetails = o.details(object, set.Details)
	return observed
}

// started returns an object with what the API server and its controller add.
func (n *Node) started(o observer, object function.Object) function.Object {
	object = function.Shallow(object)
	metadata := function.Shallow(function.Get[function.Object](object, "metadata"))
	metadata["uid"] = o.tracers.UID(o.origin.Address)
	metadata["generation"] = int64(1)
	object["metadata"] = metadata
	status := o.kind.Status(object, o.healthy, func(field string) string {
		return o.tracers.Text(o.tracer(model.Path{"status", "loadBalancer", "ingress", 0, field}))
	})
	if manifest := kinds.Wrapped(object); manifest != nil {
		inner := o
		inner.kind = n.Composition.Kind(manifest)
		status["atProvider"] = function.Object{"manifest": inner.withConditions(n.started(inner, manifest), nil)}
	}
	delete(object, "status")
	if len(status) > 0 {
		object["status"] = status
	}
	if spec := function.Get[function.Object](object, "spec"); o.kind.Type() == "Pod" && spec["restartPolicy"] == nil {
		object["spec"] = function.With(spec, "restartPolicy", "Always")
	}
	if plain := function.Get[function.Object](object, "stringData"); plain != nil && o.kind.Type() == "Secret" {
		data := function.Shallow(function.Get[function.Object](object, "data"))
		for key, value := range plain {
			text, _ := value.(string)
			data[key] = base64.StdEncoding.EncodeToString([]byte(text))
		}
		object["data"] = data
		delete(object, "stringData")
	}
	return object
}

// objects lists what a function may require: what is outside, with its status, and the XR's own resources.
func (n *Node) objects(state State, apiVersion, kind string) []function.Object {
	key := [2]string{apiVersion, kind}
	outside, listed := n.Required[key]
	if !listed && n.simulation.Base.Objects != nil {
		for _, object := range n.simulation.Base.Objects(apiVersion, kind) {
			outside = append(outside, n.observeRequired(object))
		}
		n.Required[key] = outside
	}
	for _, name := range slices.Sorted(maps.Keys(state.Observed)) {
		if object := state.Observed[name].Object; object["apiVersion"] == apiVersion && object["kind"] == kind {
			outside = append(slices.Clip(outside), object)
		}
	}
	return outside
}

func (n *Node) observeRequired(object function.Object) function.Object {
	if len(n.Composition.Reads.Required) == 0 || object["status"] != nil {
		return object
	}
	o := observer{tracers: n.Tracers(), kind: n.Composition.Kind(object), healthy: true}
	o.origin = model.Origin{Kind: model.FromData, Address: o.kind.Name + "/" + function.Text(object, "metadata", "name")}
	return o.fill(o.withConditions(n.started(o, object), nil), n.Composition.Reads.Required)
}

// unknownEnvironment has a value for each field that the Composition reads of its environment.
func (n *Node) unknownEnvironment() function.Object {
	config := function.Object{"apiVersion": "apiextensions.crossplane.io/v1beta1", "kind": "EnvironmentConfig"}
	o := observer{tracers: n.Tracers(), kind: n.Composition.Kind(config), healthy: true, public: true}
	o.origin = model.Origin{Kind: model.FromData, Address: o.kind.Name}
	var reads []static.Read
	for _, read := range n.Composition.Reads.Environment {
		read.Path = append(model.Path{"data"}, read.Path...)
		reads = append(reads, read)
	}
	return function.Get[function.Object](o.insertAll(function.Object{"data": function.Object{}}, reads), "data")
}

func (o observer) tracer(attribute model.Path) tracer.Tracer {
	origin := o.origin
	origin.Attribute = attribute.String()
	return tracer.Tracer{Origin: origin}
}
