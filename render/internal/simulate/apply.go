package simulate

import (
	"cmp"
	"context"
	"maps"
	"reflect"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
)

// apply does what Crossplane and the providers do after a pass, and reports whether the next pass
// would see anything new.
func (n *Node) apply(ctx context.Context, output *run.Output) bool {
	next := State{XR: output.XR, Details: output.Desired.ConnectionDetails, Observed: make(map[string]function.Resource, len(output.Resources))}
	changed := len(output.Deleted) > 0 || n.seesChange(n.State, next)
	n.simulation.live += len(output.Resources) - len(n.State.Observed)
	for _, composed := range output.Resources {
		name, object := composed.Name, composed.Object
		before, exists := n.State.Observed[name]
		if exists && function.Equal(n.applied[name], object) {
			next.Observed[name] = before
			continue
		}
		if !exists {
			object = n.create(composed)
		}
		if n.Waves[name] == 0 {
			n.Waves[name] = len(n.Passes)
		}
		n.applied[name] = object
		next.Observed[name] = n.bringUp(ctx, name, object)
		changed = true
	}
	for _, name := range output.Deleted {
		n.dropChild(name)
	}
	n.State = next
	return changed
}

// seesChange reports whether the XR changed in a way that its Composition may read.
func (n *Node) seesChange(state, next State) bool {
	return n.Composition.Reads.Touches(model.Path{"status"}) &&
		(!function.Equal(state.XR["status"], next.XR["status"]) || !reflect.DeepEqual(state.Details, next.Details))
}

// create returns a resource as it first exists.
func (n *Node) create(composed run.Composed) function.Object {
	object := composed.Object
	generated := function.Text(composed.Written, "metadata", "name") == ""
	if before := n.existing[composed.Name]; before != nil && n.Composition.Kind(before).Type() == n.Composition.Kind(object).Type() {
		generated = function.Get[any](before, "metadata", "name") == ""
		object, _ = completed(before, object).(function.Object)
	}
	delete(n.existing, composed.Name)
	if generated && !n.simulation.RenderedNames {
		return n.withGeneratedName(composed.Name, object)
	}
	return object
}

func (n *Node) withGeneratedName(resource string, object function.Object) function.Object {
	n.GeneratedName[resource] = true
	suffix := n.Tracers().Text(tracer.Tracer{Origin: n.origin(resource, model.Path{"metadata", "name"})})
	prefix := cmp.Or(
		function.Text(object, "metadata", "generateName"),
		function.Text(object, "metadata", "labels", run.CompositeLabel)+"-",
	)
	return withMetadata(withMetadata(object, "generateName", prefix), "name", prefix+suffix)
}

// restoreExisting adds the resources that existed and that a new XR would not get, since a guard
// may keep what exists. It reports whether there were any.
func (n *Node) restoreExisting() bool {
	if len(n.existing) == 0 {
		return false
	}
	n.State.Observed = maps.Clone(n.State.Observed)
	for name, before := range n.existing {
		object, _ := completed(before, nil).(function.Object)
		if function.Text(object, "metadata", "name") == "" {
			object = n.withGeneratedName(name, object)
		}
		n.State.Observed[name] = n.Observe(name, object, true)
	}
	n.simulation.live += len(n.existing)
	n.existing = nil
	return true
}

// completed returns a copy of a value with its nils taken from another.
func completed(value, from any) any {
	switch value := value.(type) {
	case nil:
		return from
	case function.Object:
		other, _ := from.(function.Object)
		object := make(function.Object, len(value))
		for key, item := range value {
			if filled := completed(item, other[key]); filled != nil {
				object[key] = filled
			}
		}
		return object
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			other, _ := model.Path{i}.In(from)
			list[i] = completed(item, other)
		}
		return list
	}
	return value
}

// bringUp returns a resource as it is observed once it is healthy.
func (n *Node) bringUp(ctx context.Context, name string, object function.Object) function.Resource {
	n.dropChild(name)
	if n.simulation.Nested != nil {
		if xr := n.simulation.Nested(n, name, object); xr != nil {
			n.Children[name] = n.simulation.run(ctx, xr, n)
		}
	}
	return n.Observe(name, object, true)
}

func (n *Node) dropChild(name string) {
	child := n.Children[name]
	if child == nil {
		return
	}
	for inner := range child.Children {
		child.dropChild(inner)
	}
	n.simulation.live -= len(child.State.Observed)
	delete(n.Children, name)
}

func (n *Node) origin(resource string, attribute model.Path) model.Origin {
	return model.Origin{Kind: model.FromResource, Address: n.AddressOf(resource), Attribute: attribute.String()}
}

func withMetadata(object function.Object, key string, value any) function.Object {
	return function.WithPath(object, model.Path{"metadata", key}, value)
}
