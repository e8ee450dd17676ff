package patchtransform

import (
	"context"
	"fmt"
	"maps"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A run owns the desired XR and the environment, and patches them in place.
type run struct {
	*Function
	request  *function.Request
	response *function.Response
	xr, env  function.Object
	// toXR holds the patches that wrote to the XR, in order.
	toXR []*patch
	// envPatched matters because a write takes the real function's environment through JSON,
	// which turns its whole numbers back into integers.
	envPatched bool
}

// Run renders each resource in turn.
func (f *Function) Run(_ context.Context, request *function.Request) (*function.Response, *function.Failure) {
	r := f.start(request)
	for i, p := range f.environment {
		err := r.apply(p, nil, nil)
		if err != nil && (p.Required || !fieldpath.IsNotFound(err)) {
			return nil, p.failure(err, fmt.Sprintf("cannot apply the %q environment patch at index %d", p.Type, i))
		}
	}
	for _, t := range f.templates {
		if failure := r.render(t); failure != nil {
			failure.Resource = t.Name
			return nil, failure
		}
	}
	if f.composesSecret {
		if failure := r.composeSecret(); failure != nil {
			return nil, failure
		}
	}
	return r.finish(), nil
}

func (f *Function) start(request *function.Request) *run {
	r := &run{Function: f, request: request, response: request.Respond()}
	r.response.Trace.Duplicates = f.duplicates
	desired := &r.response.Desired.Composite
	desired.ConnectionDetails = map[string][]byte{}
	maps.Copy(desired.ConnectionDetails, request.Desired.Composite.ConnectionDetails)
	r.xr = function.Shallow(function.Copy(desired.Object))
	r.xr["apiVersion"], r.xr["kind"] = request.Observed.Composite.Object["apiVersion"], request.Observed.Composite.Object["kind"]
	r.env = function.TypedEnvironment(function.Get[function.Object](request.Context, function.EnvironmentKey))
	if f.usesEnvironment {
		r.env = function.Copy(r.env)
	}
	return r
}

func (r *run) finish() *function.Response {
	desired := &r.response.Desired.Composite
	desired.Object = r.xr
	desired.Ready = fnv1.Ready_READY_UNSPECIFIED
	if len(r.response.Trace.Withheld) > 0 && r.holdsReadiness {
		desired.Ready = fnv1.Ready_READY_FALSE
	}
	if len(r.toXR) > 0 {
		desired.Origin = function.Origin{Step: r.config.Step, Source: patchedSource(r.toXR, r.config.Location, nil, desired.Origin.Source)}
	}
	r.response.SetContext(function.EnvironmentKey, r.env)
	return r.response
}

func (r *run) render(t *template) *function.Failure {
	base, under := t.Base, r.baseSource(t)
	if base == nil {
		earlier, found := r.response.Desired.Resources[t.Name]
		if !found {
			return function.Failf(function.Failed, t.Location,
				"composed resource %q has no base template, and was not produced by a previous Function in the pipeline", t.Name)
		}
		base, under = earlier.Object, earlier.Origin.Source
	}
	resource := function.Resource{Object: function.Shallow(function.Copy(base))}
	observed := r.request.Observed.Resources[t.Name]
	r.observe(t, observed, &resource)
	applied := make([]*patch, 0, len(t.patches))
	for i, p := range t.patches {
		if p.From == function.Composed && observed.Object == nil {
			continue
		}
		switch err := r.apply(p, observed.Object, resource.Object); {
		case err == nil && p.To == function.Composed:
			applied = append(applied, p)
		case err == nil:
		case !fieldpath.IsNotFound(err):
			return p.failure(err, fmt.Sprintf("cannot render composed resource %q %q patch at index %d", t.Name, p.Type, i))
		case p.Required && observed.Object == nil:
			r.withhold(t, i, err)
			return nil
		case p.Required:
			r.warn(p.Location, "cannot render composed resource %q %q patch at index %d: "+
				"ignoring 'policy.fromFieldPath: Required' because 'to' resource already exists: %v", t.Name, p.Type, i, err)
		}
	}
	resource.Origin = function.Origin{Step: r.config.Step, Source: patchedSource(applied, t.Location, base, under), Name: t.nameAt}
	r.response.Desired.Resources[t.Name] = resource
	return nil
}

// observe takes the name, the connection details and the readiness from what exists.
func (r *run) observe(t *template, observed function.Resource, resource *function.Resource) {
	ready, how, err := t.readiness(observed.Object)
	resource.Readiness = how
	if ready {
		resource.Ready = fnv1.Ready_READY_TRUE
	}
	if err != nil {
		r.warn(how.Location, "cannot check readiness of composed resource %q: %v", t.Name, err)
	}
	if observed.Object == nil {
		return
	}
	metadata := function.Shallow(function.Get[function.Object](resource.Object, "metadata"))
	for _, key := range []string{"name", "namespace"} {
		setText(metadata, key, function.Text(observed.Object, "metadata", key))
	}
	resource.Object["metadata"] = metadata
	for _, d := range t.details {
		if value := d.value(observed); value != nil {
			r.response.Desired.Composite.ConnectionDetails[d.Name] = value
		}
	}
}

func (r *run) apply(p *patch, observed, desired function.Object) error {
	to := desired
	switch p.To {
	case function.Composite:
		to = r.xr
	case function.Environment:
		to = r.env
	case function.Composed:
	}
	integers := r.config.Legacy || p.From == function.Environment && r.envPatched
	err := p.apply(r.from(p, observed), to, !integers)
	r.envPatched = r.envPatched || err == nil && p.To == function.Environment
	if err == nil && p.To == function.Composite {
		r.toXR = append(r.toXR, p)
	}
	return err
}

func (r *run) from(p *patch, observed function.Object) function.Object {
	switch p.From {
	case function.Composite:
		return r.request.Observed.Composite.Object
	case function.Environment:
		return r.env
	default:
		return observed
	}
}

func (r *run) withhold(t *template, index int, err error) {
	p := t.patches[index]
	r.warn(p.Location, "not adding new composed resource %q to desired state because %q patch at index %d has "+
		"'policy.fromFieldPath: Required': %v", t.Name, p.Type, index, err)
	r.response.Trace.Withheld = append(r.response.Trace.Withheld,
		function.Withheld{Name: t.Name, Location: p.Location, Field: p.missing(r.from(p, nil))})
}

func (r *run) warn(at model.Location, format string, args ...any) {
	r.response.Results = append(r.response.Results,
		function.Result{Step: r.config.Step, Warning: true, Message: fmt.Sprintf(format, args...), Location: at})
}
