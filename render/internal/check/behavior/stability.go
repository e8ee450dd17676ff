package behavior

import (
	"context"
	"reflect"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// checkStability renders the fixed point again: with other random values and at another time, and
// with the keys of maps in another order.
func (a *Analyzer) checkStability(ctx context.Context, x *SimulatedXR) {
	random := slices.DeleteFunc(slices.Clone(x.Last().Trace.Calls), func(call function.Call) bool { return call.ListsMap })
	listings := slices.DeleteFunc(slices.Clone(x.Last().Trace.Calls), func(call function.Call) bool { return !call.ListsMap })
	if len(random) > 0 || a.reads.Opaque {
		a.comparePasses(x, random, x.Render(ctx, x.State), x.RenderLater(ctx))
	}
	if len(listings) > 0 {
		a.comparePasses(x, listings, x.Render(ctx, x.State), x.RenderReversed(ctx))
	}
}

// comparePasses blames one of some calls for each difference.
func (a *Analyzer) comparePasses(x *SimulatedXR, calls []function.Call, now, later *run.Output) {
	if now.Failure != nil || later.Failure != nil {
		return
	}
	for _, r := range now.Resources {
		if other, found := later.Resource(r.Name); found {
			a.compare(x, calls, r.Name, r.Object, other.Object, r.Origin.Source)
		} else {
			a.addUnstable(x, calls, "", "", r.Origin.Name, "name")
		}
	}
	status := func(xr function.Object) function.Object { return function.Object{"status": xr["status"]} }
	a.compare(x, calls, "", status(now.Desired.Object), status(later.Desired.Object), now.Desired.Origin.Source)
}

func (a *Analyzer) compare(x *SimulatedXR, calls []function.Call, resource string, now, later function.Object, source model.Source) {
	for _, path := range function.Where(now, func(path model.Path, value any) bool {
		other, _ := path.In(later)
		return !reflect.DeepEqual(value, other)
	}) {
		// The template may keep the value from an observed field that the simulation did not foresee.
		if at := source.Locate(path); !a.reads.Loose || a.reads.Exact(at, true) {
			a.addUnstable(x, calls, resource, path.String(), at, "value")
		}
	}
}

func (a *Analyzer) addUnstable(x *SimulatedXR, calls []function.Call, resource, path string, at model.Location, what string) {
	call := function.Call{Location: at}
	for index, other := range calls {
		// The call is on the field's line, or is likely to be the last one before it.
		if index == 0 || other.Location.File == at.File && other.Location.Line <= at.Line && (other.Location.Line > call.Location.Line || call.Location.Line > at.Line) {
			call = other
		}
	}
	a.add(x, resource, call.Location, &model.Unstable{Path: path, Function: call.Function, What: what})
}
