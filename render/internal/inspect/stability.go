package inspect

import (
	"context"
	"reflect"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/function"
	"github.com/iac-advisor/iac-advisor/render/internal/values"
)

// checkStability renders the fixed point twice, with other random values and at another time.
func (i *Inspection) checkStability(ctx context.Context, t *Trial) {
	if len(t.Last().Trace.Calls) == 0 && !i.reads.Opaque {
		return
	}
	now, later := t.Render(ctx, t.State), t.RenderLater(ctx)
	if now.Failure != nil || later.Failure != nil {
		return
	}
	for _, r := range now.Resources {
		if other, found := find(later, r.Name); found {
			i.compare(t, r.Name, r.Object, other.Object, r.Origin.Source)
		} else {
			i.addUnstable(t, "", "", r.Origin.Name, "name")
		}
	}
	status := func(xr function.Object) function.Object { return function.Object{"status": xr["status"]} }
	i.compare(t, "", status(now.Desired.Object), status(later.Desired.Object), now.Desired.Origin.Source)
}

func (i *Inspection) compare(t *Trial, resource string, now, later function.Object, source model.Source) {
	for _, path := range values.Where(now, func(path model.Path, value any) bool {
		other, _ := path.In(later)
		return !reflect.DeepEqual(value, other)
	}) {
		// The template may keep the value from an observed field that the simulation did not foresee.
		if at := source.Locate(path); !i.reads.Loose || i.reads.Exact(at, true) {
			i.addUnstable(t, resource, path.String(), at, "value")
		}
	}
}

func (i *Inspection) addUnstable(t *Trial, resource, path string, at model.Location, what string) {
	call := function.Call{Location: at}
	for index, other := range t.Last().Trace.Calls {
		// The call is on the field's line, or is likely to be the last one before it.
		if index == 0 || other.Location.File == at.File && other.Location.Line <= at.Line && (other.Location.Line > call.Location.Line || call.Location.Line > at.Line) {
			call = other
		}
	}
	i.add(t, resource, call.Location, &model.Unstable{Path: path, Function: call.Function, What: what})
}
