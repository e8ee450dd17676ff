package kcl

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

const (
	nameAnnotation  = "krm.kcl.dev/composition-resource-name"
	readyAnnotation = "krm.kcl.dev/ready"
	metaAPIVersion  = "meta.krm.kcl.dev/v1alpha1"
)

// An item is an object that the program yielded, and that the responder owns.
type item struct {
	object function.Object
	// name is its composition resource name.
	name   string
	origin function.Origin
}

func (i item) failure(path model.Path, format string, args ...any) *function.Failure {
	return function.Failf(function.Failed, i.origin.Source.Locate(path), format, args...)
}

// A responder turns items into a response.
type responder struct {
	*function.Response
	*Function
	// named holds the item that this step gave each name.
	named map[string]item
	// The last instruction of each of these kinds counts.
	conditions, events item
	context            function.Object
}

func (f *Function) respond(request *function.Request, yielded []any) (*function.Response, *function.Failure) {
	r := &responder{Response: request.Respond(), Function: f, named: map[string]item{}, context: function.Object{}}
	r.Desired.Composite.Object = desiredXR(request)
	// The real function forgets what an earlier step said of the XR's readiness.
	r.Desired.Composite.Ready = fnv1.Ready_READY_UNSPECIFIED
	r.Trace.Calls = function.CodeCalls(f.program.Code)
	act := r.target()
	for _, value := range yielded {
		object, isObject := value.(function.Object)
		if value == nil {
			continue
		}
		if !isObject {
			return nil, function.Failf(function.Failed, f.program.Location, "wrong node kind: an item is %s, and must be an object", describe(value))
		}
		if failure := act(f.item(object)); failure != nil {
			return nil, failure
		}
	}
	if failure := r.finish(); failure != nil {
		return nil, failure
	}
	return r.Response, nil
}

func describe(value any) string {
	if _, isList := value.([]any); isList {
		return "a list"
	}
	return "a scalar"
}

func (f *Function) item(object function.Object) item {
	metadata := function.Get[function.Object](object, "metadata")
	// The real function's YAML writer drops these.
	for _, parent := range []struct {
		object function.Object
		key    string
	}{{metadata, "annotations"}, {object, "metadata"}} {
		if inner, isObject := parent.object[parent.key].(function.Object); parent.object[parent.key] == nil || isObject && len(inner) == 0 {
			delete(parent.object, parent.key)
		}
	}
	name, annotated := annotations(object)[nameAnnotation].(string)
	if !annotated {
		name = function.Text(object, "metadata", "name")
	}
	return item{object, name, function.CodeOrigin(f.config.Step, f.program.Code, name, object)}
}

// annotations returns none if one of them is no string, as Kubernetes's library does.
func annotations(object function.Object) function.Object {
	all := function.Get[function.Object](object, "metadata", "annotations")
	for _, value := range all {
		if _, isText := value.(string); !isText && value != nil {
			return nil
		}
	}
	return all
}

func withoutAnnotation(object function.Object, key string) function.Object {
	if _, found := annotations(object)[key]; !found {
		return object
	}
	rest := maps.Clone(annotations(object))
	delete(rest, key)
	return function.WithPath(object, model.Path{"metadata", "annotations"}, rest)
}

// target returns what is done with each item.
func (r *responder) target() func(item) *function.Failure {
	switch r.input.Spec.Target {
	case "XR":
		return r.patchXR
	case "PatchResources":
		r.addBases()
		return r.patchDesired
	case "PatchDesired":
		return r.patchDesired
	case "Resources":
		return r.addOrMerge
	}
	return r.byKind
}

func (r *responder) byKind(i item) *function.Failure {
	xr := &r.Desired.Composite
	switch {
	case i.object["apiVersion"] == xr.Object["apiVersion"] && i.object["kind"] == xr.Object["kind"]:
		status, isObject := i.object["status"].(function.Object)
		if !isObject && i.object["status"] != nil {
			return i.failure(model.Path{"status"}, "cannot get templated composite status: it is not an object")
		}
		xr.Object["status"] = function.Merge(function.Get[function.Object](xr.Object, "status"), status)
		xr.Origin = xr.Origin.Patched(i.origin, i.object)
		return nil
	case i.object["apiVersion"] == metaAPIVersion:
		return r.instruction(i)
	}
	if failure := r.add(i, function.Resource{Object: i.object, Origin: i.origin}); failure != nil {
		return failure
	}
	return r.readReadiness(i.name)
}

// addOrMerge lets an item's top-level fields replace those of a resource with its name.
func (r *responder) addOrMerge(i item) *function.Failure {
	earlier := r.Desired.Resources[i.name]
	object := function.Shallow(earlier.Object)
	maps.Copy(object, i.object)
	return r.add(i, function.Resource{Object: object, Origin: earlier.Origin.Patched(i.origin, i.object)})
}

func (r *responder) add(i item, resource function.Resource) *function.Failure {
	first, taken := r.named[i.name]
	switch {
	case taken && r.config.Before("v0.11.3"):
		r.Trace.Duplicates = append(r.Trace.Duplicates, function.Duplicate{Step: r.config.Step, Name: i.name, First: first.origin.Name, Second: i.origin.Name})
	case taken:
		return function.Failf(function.Failed, i.origin.Name,
			"multiple composed resources with name %q returned: %s and %s. Set different metadata.name or metadata.annotations.%q to distinguish them",
			i.name, kindAndName(first.object), kindAndName(i.object), nameAnnotation)
	}
	r.named[i.name] = i
	resource.Object = withoutAnnotation(resource.Object, nameAnnotation)
	r.Desired.Resources[i.name] = resource
	return nil
}

func kindAndName(object function.Object) string {
	return function.Text(object, "kind") + "/" + function.Text(object, "metadata", "name")
}

func (r *responder) addBases() {
	for index, resource := range r.input.Spec.Resources {
		origin := function.Origin{
			Step: r.config.Step, Source: r.config.Input.Sub("spec", "resources", index, "base").Source(),
			Name: r.config.Locate("spec", "resources", index, "name"),
		}
		r.Desired.Resources[resource.Name] = function.Resource{Object: function.Copy(resource.Base), Origin: origin}
	}
}

func (r *responder) patchXR(i item) *function.Failure {
	return patch(&r.Desired.Composite, i)
}

func (r *responder) patchDesired(i item) *function.Failure {
	resource, found := r.Desired.Resources[i.name]
	if !found {
		return function.Failf(function.Failed, i.origin.Name, "failed to match all resources: no desired resource is named %q", i.name)
	}
	i.object = withoutAnnotation(i.object, nameAnnotation)
	delete(i.object, "apiVersion")
	delete(i.object, "kind")
	delete(function.Get[function.Object](i.object, "metadata"), "name")
	failure := patch(&resource, i)
	r.Desired.Resources[i.name] = resource
	return failure
}

// patch sets each scalar of an item by its field path.
func patch(resource *function.Resource, i item) *function.Failure {
	resource.Object = function.Copy(resource.Object)
	resource.Origin = resource.Origin.Patched(i.origin, i.object)
	for _, path := range function.Where(i.object, func(model.Path, any) bool { return true }) {
		value, _ := path.In(i.object)
		if err := function.ParsePath(fieldPath(path)).Set(resource.Object, value); err != nil {
			return i.failure(path, "cannot set data: setting %s failed: %v", path, err)
		}
	}
	return nil
}

// fieldPath spells a path as the real function does, in which a dot splits any key but a label's or an annotation's.
func fieldPath(path model.Path) string {
	text := ""
	for _, step := range path {
		_, isIndex := step.(int)
		if isIndex || strings.HasSuffix(text, ".metadata.annotations") || strings.HasSuffix(text, ".metadata.labels") {
			text += fmt.Sprintf("[%v]", step)
		} else {
			text += fmt.Sprintf(".%v", step)
		}
	}
	return strings.TrimPrefix(text, ".")
}

// readReadiness follows a resource's ready annotation, if it has one.
func (r *responder) readReadiness(name string) *function.Failure {
	resource := r.Desired.Resources[name]
	value, found := annotations(resource.Object)[readyAnnotation].(string)
	if !found {
		return nil
	}
	at := resource.Origin.Source.Locate(model.Path{"metadata", "annotations", readyAnnotation})
	for ready, word := range readyNames {
		if word != value {
			continue
		}
		resource.Ready = ready
		resource.Object = withoutAnnotation(resource.Object, readyAnnotation)
		if ready != fnv1.Ready_READY_UNSPECIFIED {
			resource.Readiness = function.Readiness{Method: function.ByAnnotation, Location: at}
		}
		r.Desired.Resources[name] = resource
		return nil
	}
	return function.Failf(function.Failed, at, "invalid function input: invalid %q annotation value %q: must be True, False, or Unspecified", readyAnnotation, value)
}

func (r *responder) finish() *function.Failure {
	if slices.Contains([]string{"Resources", "PatchDesired", "PatchResources"}, r.input.Spec.Target) && !r.config.Before("v0.11.6") {
		for _, name := range slices.Sorted(maps.Keys(r.Desired.Resources)) {
			if failure := r.readReadiness(name); failure != nil {
				return failure
			}
		}
	}
	if len(r.context) > 0 {
		r.Context = function.Merge(r.Context, r.context)
	}
	if failure := r.setConditions(r.conditions); failure != nil {
		return failure
	}
	return r.setEvents(r.events)
}
