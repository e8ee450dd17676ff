package gotemplating

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

const metaAPIVersion = "meta.gotemplating.fn.crossplane.io/v1alpha1"

// A responder turns manifests into a response.
type responder struct {
	*function.Response
	step string
	xr   function.Object
	// named holds where this step has used each name.
	named map[string]model.Location
}

func respond(step string, request *function.Request, documents []document) (*function.Response, *function.Failure) {
	r := &responder{Response: request.Respond(), step: step, xr: request.Observed.Composite.Object, named: map[string]model.Location{}}
	// The real function forgets what an earlier step said of the XR's readiness.
	r.Desired.Composite.Object = function.Shallow(r.Desired.Composite.Object)
	r.Desired.Composite.Ready = fnv1.Ready_READY_UNSPECIFIED
	for _, d := range documents {
		var failure *function.Failure
		switch {
		case d.apiVersion == metaAPIVersion:
			failure = r.instruction(d)
		case d.name == nil && d.apiVersion == r.xr["apiVersion"] && d.kind == r.xr["kind"]:
			failure = r.composite(d)
		default:
			failure = r.composed(d)
		}
		if failure != nil {
			return nil, failure
		}
	}
	if len(request.Extra)+len(request.Required) > 0 {
		found := function.Shallow(function.Get[function.Object](r.Context, function.ExtraResourcesKey))
		for _, answers := range []map[string][]function.Object{request.Extra, request.Required} {
			for name, objects := range answers {
				found[name] = itemsData(objects)
			}
		}
		r.SetContext(function.ExtraResourcesKey, found)
	}
	return r.Response, nil
}

// setReadiness follows the ready annotation, if there is one.
func (r *responder) setReadiness(d document, resource *function.Resource) *function.Failure {
	if d.ready == nil {
		return nil
	}
	at := d.search(readyAnnotation)
	switch *d.ready {
	case "True":
		resource.Ready = fnv1.Ready_READY_TRUE
	case "False":
		resource.Ready = fnv1.Ready_READY_FALSE
	case "Unspecified":
		resource.Ready = fnv1.Ready_READY_UNSPECIFIED
		return nil
	default:
		return function.Failf(function.Failed, at,
			"invalid function input: invalid %q annotation value %q: must be True, False, or Unspecified", readyAnnotation, *d.ready)
	}
	resource.Readiness = function.Readiness{Method: function.ByAnnotation, Location: at}
	return nil
}

func (r *responder) composed(d document) *function.Failure {
	resource := function.Resource{Object: d.object, Origin: d.origin(r.step)}
	if failure := r.setReadiness(d, &resource); failure != nil {
		return failure
	}
	if d.name == nil {
		return function.Failf(function.NameMissing, d.location(), "%q template is missing required %q annotation", d.kind, nameAnnotation).About(d.kind)
	}
	name := *d.name
	if first, taken := r.named[name]; taken {
		r.Trace.Duplicates = append(r.Trace.Duplicates, function.Duplicate{Step: r.step, Name: name, First: first, Second: resource.Origin.Name})
	}
	r.named[name] = resource.Origin.Name
	r.Desired.Resources[name] = resource
	return nil
}

// composite takes only the status and the readiness of a manifest of the XR's own kind.
func (r *responder) composite(d document) *function.Failure {
	xr := &r.Desired.Composite
	if failure := r.setReadiness(d, xr); failure != nil {
		return failure
	}
	written, found := d.object["status"]
	if !found {
		return nil
	}
	status, isObject := written.(function.Object)
	if !isObject && written != nil {
		return d.failure("status", "cannot get templated composite status: it is not an object")
	}
	xr.Object["status"] = function.Merge(function.Get[function.Object](xr.Object, "status"), status)
	earlier := xr.Origin.Source
	own := d.source()
	xr.Origin = function.Origin{Step: r.step, Source: model.Source{Location: own.Location, Field: func(path model.Path) model.Location {
		if _, written := path.In(d.object); written || earlier.Location.File == "" {
			return own.Locate(path)
		}
		return earlier.Locate(path)
	}}}
	return nil
}

func (d document) failure(key, format string, args ...any) *function.Failure {
	return function.Failf(function.Failed, d.source().Locate(model.Path{key}), format, args...)
}

// instruction acts on one of the function's own kinds.
func (r *responder) instruction(d document) *function.Failure {
	switch d.kind {
	case "CompositeConnectionDetails":
		r.AddConnectionDetails(function.Get[function.Object](d.object, "data"))
		return nil
	case "ClaimConditions":
		return r.conditions(d)
	case "ExtraResources":
		return r.require(d)
	case "Context":
		data, failure := field[function.Object](d, "data", "cannot get Contexts from input")
		r.Context = function.Merge(r.Context, data)
		return failure
	}
	return d.failure("kind", "invalid kind %q for apiVersion %q - must be one of CompositeConnectionDetails, Context or ExtraResources", d.kind, metaAPIVersion)
}
