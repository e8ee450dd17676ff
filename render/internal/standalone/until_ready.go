package standalone

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
)

// renderUntilReady simulates the reconcile loop, and adds its last pass to the result.
func (j *job) renderUntilReady(ctx context.Context, xr *composite) error {
	var unselected error
	simulation := &simulate.Simulation{Tracers: j.tracers, Base: j.base, RenderedNames: true, Existing: j.existing(xr)}
	simulation.Nested = func(parent *simulate.Node, name string, object function.Object) *simulate.XR {
		at := j.location
		if resource, found := parent.Last().Resource(name); found {
			at = resource.Origin.Source.Location
		}
		child, err := j.nested(parent.NestedAddress(name, object), object, at)
		unselected = cmp.Or(unselected, err)
		return child
	}
	node := simulation.Run(ctx, &simulate.XR{
		Address: function.Text(xr.object, "kind"), Object: xr.object, Legacy: xr.legacy, Composition: j.cluster.Prepare(xr.composition, j.file, xr.known),
	})
	err := unselected
	if err == nil {
		err = j.addFinalPass(node, func() { j.addRoot(xr, node.Last()) })
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		failure.Message = j.tracers.Hide(failure.Message)
	}
	for _, object := range j.result.documents() {
		j.hide(object)
	}
	return err
}

// existing has the observed resources exist from the start, under their own names.
func (j *job) existing(root *composite) func(*simulate.XR) map[string]function.Object {
	return func(xr *simulate.XR) map[string]function.Object {
		objects := map[string]function.Object{}
		for _, doc := range j.observedOf(xr.Object, sameObject(xr.Object, root.object)) {
			objects[resourceName(fields(doc))] = fields(doc)
		}
		return objects
	}
}

func (j *job) addFinalPass(node *simulate.Node, addXR func()) error {
	switch {
	case node.Failed != nil:
		return j.failure(node.Failed.Failure)
	case node.Limit != "":
		return &Failure{Place: j.show(j.location), Message: node.Address + " does not settle: " + node.Limit}
	}
	addXR()
	for _, resource := range node.Last().Resources {
		child := node.Children[resource.Name]
		if child == nil {
			j.result.Resources = append(j.result.Resources, withPlainConditions(resource.Object))
			continue
		}
		xr := &composite{object: child.Object, legacy: child.Legacy, composition: child.Composition.Composition}
		if err := j.addFinalPass(child, func() { j.addNested(xr, child.Last()) }); err != nil {
			return err
		}
	}
	return nil
}

// hide marks, in place, the values that the simulation supplied.
func (j *job) hide(value any) any {
	switch typed := value.(type) {
	case function.Object:
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			item := j.hide(typed[key])
			delete(typed, key)
			typed[j.tracers.Hide(key)] = item
		}
	case []any:
		for i, item := range typed {
			typed[i] = j.hide(item)
		}
	case string:
		return j.tracers.Hide(typed)
	case int64:
		if _, isTracer := j.tracers.Lookup(typed); isTracer {
			return tracer.Mark
		}
	}
	return value
}
