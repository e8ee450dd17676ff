package standalone

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/load"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
)

// The limits of --recursive.
const (
	maxDepth     = 16
	maxResources = 20_000
)

// loadEnvironment reads the repository's definitions, those that no Kustomize overlay holds if there are any.
// It returns nil if there is no Crossplane object.
func (j *job) loadEnvironment() *load.Environment {
	environments := load.Manifests(j.tree, j.Engine).Environments
	if len(environments) == 0 {
		return nil
	}
	i := slices.IndexFunc(environments, func(env *load.Environment) bool { return env.Name == model.DefaultEnvironment })
	return environments[max(i, 0)]
}

func (j *job) loadCluster() error {
	if j.environment() == nil {
		return errors.New("the repository holds no Crossplane object for --recursive or --until-ready to read; save the Composition in it as a YAML file")
	}
	j.cluster = simulate.NewCluster(j.tree, j.environment(), j.external)
	j.cluster.Worker = j.worker
	j.tracers = tracer.NewSet(tracer.First)
	return nil
}

// nested returns the XR that a composed resource is, or nil. at is where the resource was written.
func (j *job) nested(address string, object function.Object, at model.Location) (*simulate.XR, error) {
	if !j.Recursive || !j.cluster.IsComposite(at.File, object) {
		return nil, nil
	}
	selection := j.cluster.Select(at.File, object)
	if len(selection.Matches) != 1 {
		return nil, &Failure{Place: j.show(at), Message: fmt.Sprintf("%d Compositions of the repository match the composed %s %q, and --recursive needs one",
			len(selection.Matches), selection.Kind, resourceName(object))}
	}
	return j.cluster.Compile(selection.Matches[0]).XR(address, object, j.tracers), nil
}

// addResources adds what a pass composed, each XR followed by one pass of its own.
func (j *job) addResources(ctx context.Context, out *run.Output, depth int) error {
	for _, resource := range out.Resources {
		at := resource.Origin.Source.Location
		child, err := j.nested(function.Text(resource.Object, "metadata", "name"), resource.Object, at)
		switch {
		case err != nil:
			return err
		case child == nil:
			j.result.Resources = append(j.result.Resources, withPlainConditions(resource.Object))
			continue
		case depth >= maxDepth || len(j.result.Resources) > maxResources:
			return &Failure{Place: j.show(at), Message: fmt.Sprintf("XRs nest past the limit of %d levels or %d resources", maxDepth, maxResources)}
		}
		xr := &composite{object: j.withObservedState(child.Object), legacy: child.Legacy, composition: child.Composition.Composition}
		inner, err := j.pass(ctx, xr, j.observedOf(xr.object, false))
		if err != nil {
			return err
		}
		j.addNested(xr, inner)
		if err := j.addResources(ctx, inner, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) addNested(xr *composite, out *run.Output) {
	j.result.Resources = append(j.result.Resources, reconciled(xr, out, true))
	j.addEvents(xr, out)
}

func sameObject(a, b function.Object) bool {
	return function.Text(a, "kind") == function.Text(b, "kind") && function.Text(a, "metadata", "name") == function.Text(b, "metadata", "name")
}

// withObservedState gives a nested XR the uid and the status that it is observed with.
func (j *job) withObservedState(xr function.Object) function.Object {
	for _, doc := range j.observed {
		if observed := fields(doc); sameObject(observed, xr) {
			if uid := function.Text(observed, "metadata", "uid"); uid != "" {
				xr = function.Overlay(xr, function.Object{"metadata": function.Object{"uid": uid}})
			}
			return function.With(xr, "status", observed["status"])
		}
	}
	return xr
}

// observedOf returns the observed resources of an XR. In a tree they are told apart by their
// controller, and those with none are the root's.
func (j *job) observedOf(xr function.Object, root bool) []*yamldoc.Doc {
	if !j.Recursive {
		return j.observed
	}
	return slices.DeleteFunc(slices.Clone(j.observed), func(doc *yamldoc.Doc) bool {
		owner := controller(fields(doc))
		if owner == nil {
			return !root
		}
		return !sameObject(function.Object{"kind": owner["kind"], "metadata": owner}, xr)
	})
}
