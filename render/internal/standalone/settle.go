package standalone

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/kinds"
	"github.com/iac-advisor/iac-advisor/render/internal/reads"
	"github.com/iac-advisor/iac-advisor/render/internal/reconcile"
	"github.com/iac-advisor/iac-advisor/render/internal/tracer"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// settle simulates the reconcile loop, and adds its last pass to the result.
func (j *job) settle(ctx context.Context, xr *composite) error {
	var unselected error
	simulation := &reconcile.Simulation{Tracers: j.tracers, Base: j.base, RenderedNames: true, Existing: j.existing(xr)}
	simulation.Nested = func(parent *reconcile.Node, name string, object function.Object) *reconcile.XR {
		at := j.location
		for _, resource := range parent.Last().Resources {
			if resource.Name == name {
				at = resource.Origin.Source.Location
			}
		}
		child, err := j.nested(parent.NestedAddress(name, object), object, at)
		if unselected == nil {
			unselected = err
		}
		return child
	}
	node := simulation.Run(ctx, &reconcile.XR{
		Address: text(xr.object, "kind"), Object: xr.object, Legacy: xr.legacy, Composition: j.simulated(xr),
	})
	err := unselected
	if err == nil {
		err = j.addSettled(node, func() { j.addRoot(xr, node.Last()) })
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		failure.Message = j.tracers.Hide(failure.Message)
	}
	for _, object := range j.result.documents() {
		j.hide(object)
	}
	return err
}

func (j *job) simulated(xr *composite) *reconcile.Composition {
	var schema *schemas.Schema
	if xr.known != nil {
		schema = xr.known.Schema()
	}
	return &reconcile.Composition{
		Composition: xr.composition,
		Reads:       reads.Of(xr.composition, schema),
		Kind: func(object function.Object) *kinds.Kind {
			return kinds.Of(object, j.cluster.Type(j.file, text(object, "apiVersion"), text(object, "kind")))
		},
	}
}

// existing has the observed resources exist from the start, under their own names.
func (j *job) existing(root *composite) func(*reconcile.XR) map[string]function.Object {
	return func(xr *reconcile.XR) map[string]function.Object {
		objects := map[string]function.Object{}
		for _, doc := range j.observedOf(xr.Object, sameObject(xr.Object, root.object)) {
			objects[resourceName(fields(doc))] = fields(doc)
		}
		return objects
	}
}

func (j *job) addSettled(node *reconcile.Node, addXR func()) error {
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
		if err := j.addSettled(child, func() { j.addNested(xr, child.Last()) }); err != nil {
			return err
		}
	}
	return nil
}

// hide marks, in place, the values that the simulation made up.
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
		if _, madeUp := j.tracers.Lookup(typed); madeUp {
			return tracer.Mark
		}
	}
	return value
}
