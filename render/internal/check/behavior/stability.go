package behavior

import (
	"context"
	"reflect"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// checkStability renders the fixed point twice, with other random values and at another time.
func (a *Analyzer) checkStability(ctx context.Context, x *SimulatedXR) {
	if len(x.Last().Trace.Calls) == 0 && !a.reads.Opaque {
		return
	}
	now, later := x.Render(ctx, x.State), x.RenderLater(ctx)
	if now.Failure != nil || later.Failure != nil {
		return
	}
	for _, r := range now.Resources {
		if other, found := later.Resource(r.Name); found {
			a.compare(x, r.Name, r.Object, other.Object, r.Origin.Source)
		} else {
			a.addUnstable(x, "", "", r.Origin.Name, "name")
		}
	}
	status := func(xr function.Object) function.Object { return function.Object{"status": xr["status"]} }
	a.compare(x, "", status(now.Desired.Object), status(later.Desired.Object), now.Desired.Origin.Source)
}

func (a *Analyzer) compare(x *SimulatedXR, resource string, now, later function.Object, source model.Source) {
	for _, path := range function.Where(now, func(path model.Path, value any) bool {
		other, _ := path.In(later)
		return !reflect.DeepEqual(value, other)
	}) {
		// The template may keep the value from an observed field that the simulation did not foresee.
		if at := source.Locate(path); !a.reads.Loose || a.reads.Exact(at, true) {
			a.addUnstable(x, resource, path.String(), at, "value")
		}
	}
}

func (a *Analyzer) addUnstable(x *SimulatedXR, resource, path string, at model.Location, what string) {
	call := function.Call{Location: at}
	for index, other := range x.Last().Trace.Calls {
		// The call is on the field's line, or is likely to be the last one before it.
		if index == 0 || other.Location.File == at.File && other.Location.Line <= at.Line && (other.Location.Line > call.Location.Line || call.Location.Line > at.Line) {
			call = other
		}
	}
	a.add(x, resource, call.Location, &model.Unstable{Path: path, Function: call.Function, What: what})
}
