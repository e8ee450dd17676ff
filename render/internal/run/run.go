package run

import (
	"context"
	"maps"
	"reflect"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// maxAnswers is how often Crossplane calls a function again with what it asked for.
const maxAnswers = 5

// Run makes one pass.
func (c *Composition) Run(ctx context.Context, in Input) *Output {
	if c.failure != nil {
		return &Output{Failure: c.failure}
	}
	out := &Output{}
	xr := c.configure(&in)
	request := &function.Request{
		Observed: function.State{Composite: function.Resource{Object: xr, ConnectionDetails: in.ConnectionDetails}, Resources: in.Observed},
		Context:  in.Context, Seed: in.Seed, ReverseMaps: in.ReverseMaps, UnknownEnvironment: in.UnknownEnvironment,
	}
	for _, step := range c.Steps {
		response, missing, failure := step.run(ctx, &in, request)
		out.Missing = append(out.Missing, missing...)
		if failure != nil {
			out.Failure = step.attribute(failure)
			return out
		}
		out.record(response)
		request.Desired, request.Context = response.Desired, response.Context
	}
	resources, failure := out.compose(&in, xr, request.Desired.Resources)
	out.Failure = failure
	if failure != nil {
		return out
	}
	out.Resources = resources
	out.Desired = request.Desired.Composite
	out.Context = request.Context
	for name := range in.Observed {
		if _, desired := request.Desired.Resources[name]; !desired {
			out.Deleted = append(out.Deleted, name)
		}
	}
	slices.Sort(out.Deleted)
	c.conclude(out, xr, in.LegacyXR)
	return out
}

// run calls the function until it asks for nothing new.
func (s *Step) run(ctx context.Context, in *Input, request *function.Request) (*function.Response, []Requirement, *function.Failure) {
	failure := s.Failure
	if failure == nil {
		request.Credentials, failure = in.credentialsOf(s)
	}
	if failure != nil {
		return nil, nil, failure
	}
	var asked *fnv1.Requirements
	missing := in.answer(request, s, nil)
	for turn := range maxAnswers + 1 {
		response, failure := s.function.Run(ctx, request)
		if failure != nil || asked == response.Requirements || proto.Equal(asked, response.Requirements) {
			return response, missing, failure
		}
		given := *request
		asked = response.Requirements
		missing = in.answer(request, s, asked)
		if turn == 0 && sameAnswers(&given, request) {
			return response, missing, nil
		}
		request.Context = response.Context
	}
	return nil, missing, function.Failf(function.Failed, s.Location, "requirements didn't stabilize after the maximum number of iterations (%d)", maxAnswers)
}

func sameAnswers(a, b *function.Request) bool {
	return sameEntries(a.Required, b.Required) && sameEntries(a.Extra, b.Extra) && sameEntries(a.Schemas, b.Schemas)
}

func sameEntries[T any](a, b map[string]T) bool {
	return maps.EqualFunc(a, b, func(a, b T) bool { return reflect.DeepEqual(a, b) })
}

func (o *Output) record(response *function.Response) {
	o.Results = append(o.Results, response.Results...)
	o.Conditions = append(o.Conditions, response.Conditions...)
	o.Trace.Duplicates = append(o.Trace.Duplicates, response.Trace.Duplicates...)
	o.Trace.Withheld = append(o.Trace.Withheld, response.Trace.Withheld...)
	o.Trace.Calls = append(o.Trace.Calls, response.Trace.Calls...)
}
