package remote

import (
	"context"
	"reflect"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A Function is a step that a server runs.
type Function struct {
	server *Server
	config function.Config
}

// New binds a step to a server.
func New(server *Server, config function.Config) *Function { return &Function{server, config} }

// Run makes one call.
func (f *Function) Run(ctx context.Context, request *function.Request) (*function.Response, *function.Failure) {
	var input function.Object
	if f.config.Input != nil {
		input, _ = f.config.Input.Value.(function.Object)
	}
	message, err := request.Message(input)
	if err != nil {
		return nil, function.Failf(function.Failed, f.config.Location, "cannot encode the request: %v", err)
	}
	reply, err := f.server.call(ctx, message)
	switch status.Code(err) {
	case codes.OK:
		return Response(f.config, request, reply)
	case codes.Unknown, codes.Internal, codes.InvalidArgument:
		return nil, function.Failf(function.Failed, f.config.Location, "the function returned an error: %s", status.Convert(err).Message())
	default:
		return nil, function.Failf(function.Unavailable, f.config.Location, "the function did not answer: %s", status.Convert(err).Message())
	}
}

// Response reads a function's reply to a request.
func Response(config function.Config, request *function.Request, reply *fnv1.RunFunctionResponse) (*function.Response, *function.Failure) {
	response := &function.Response{
		Desired: function.State{
			Composite: readResource(config, reply.GetDesired().GetComposite(), request.Desired.Composite),
			Resources: map[string]function.Resource{},
		},
		Context:      function.FromStruct(reply.GetContext()),
		Requirements: reply.GetRequirements(),
		Conditions:   reply.GetConditions(),
	}
	for name, resource := range reply.GetDesired().GetResources() {
		response.Desired.Resources[name] = readResource(config, resource, request.Desired.Resources[name])
	}
	for _, result := range reply.GetResults() {
		if result.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
			// A function's own refusal of an XR cannot be told from its other failures.
			return nil, function.Failf(function.Failed, config.Location, "%s", result.GetMessage())
		}
		response.Results = append(response.Results, function.Result{
			Step: config.Step, Location: config.Location,
			Warning: result.GetSeverity() != fnv1.Severity_SEVERITY_NORMAL, Reason: result.GetReason(), Message: result.GetMessage(),
		})
	}
	return response, nil
}

// readResource locates what the step changed at the step, and the rest where earlier steps wrote it.
func readResource(config function.Config, message *fnv1.Resource, before function.Resource) function.Resource {
	at := config.Location
	after := before
	after.Object = function.FromStruct(message.GetResource())
	after.ConnectionDetails = message.GetConnectionDetails()
	after.Ready = message.GetReady()
	if after.Ready != before.Ready || before.Readiness.Method == "" {
		// It may mark the resource on a later pass, so it counts as having looked.
		after.Readiness = function.Readiness{Method: function.ByFunction, Location: at}
	}
	switch {
	case before.Origin.Source.Location.File == "":
		after.Origin = function.Origin{Step: config.Step, Source: model.Source{Location: at}, Name: at}
	case !reflect.DeepEqual(before.Object, after.Object):
		after.Origin.Step = config.Step
		after.Origin.Source.Field = func(path model.Path) model.Location {
			old, _ := path.In(before.Object)
			if current, _ := path.In(after.Object); reflect.DeepEqual(old, current) {
				return before.Origin.Source.Locate(path)
			}
			return at
		}
	}
	return after
}
