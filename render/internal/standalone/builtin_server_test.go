package standalone

import (
	"context"
	"net"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/autoready"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/gotemplating"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/lookup"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/patchtransform"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/sequencer"
)

// A builtinServer gives the real renderer a built-in function in place of one that is not installed.
// That tests what Crossplane does around the function, and says nothing about the function itself.
type builtinServer struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
	name string
}

func serveBuiltin(t *testing.T, name string) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	server := grpc.NewServer()
	fnv1.RegisterFunctionRunnerServiceServer(server, &builtinServer{name: name})
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func (s *builtinServer) bind(config function.Config) (function.Function, *function.Failure) {
	switch s.name {
	case "patch-and-transform":
		return patchtransform.New(config)
	case "go-templating":
		return gotemplating.New(config)
	case "auto-ready":
		return autoready.New(config)
	case "environment-configs":
		return lookup.NewEnvironmentConfigs(config)
	}
	return sequencer.New(config)
}

func (s *builtinServer) RunFunction(ctx context.Context, message *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	tree, err := source.Open(".")
	if err != nil {
		return nil, err
	}
	config := function.Config{Tree: tree}
	if message.GetInput() != nil {
		config.Input = yamldoc.Unplaced("composition.yaml", function.FromStruct(message.GetInput()))
	}
	var response *function.Response
	bound, failure := s.bind(config)
	if failure == nil {
		response, failure = bound.Run(ctx, decodeRequest(message))
	}
	if failure != nil {
		return &fnv1.RunFunctionResponse{Results: []*fnv1.Result{{Severity: fnv1.Severity_SEVERITY_FATAL, Message: failure.Message}}}, nil
	}
	return encodeResponse(response)
}

func decodeRequest(message *fnv1.RunFunctionRequest) *function.Request {
	resource := func(r *fnv1.Resource) function.Resource {
		return function.Resource{Object: function.FromStruct(r.GetResource()), ConnectionDetails: r.GetConnectionDetails(), Ready: r.GetReady()}
	}
	state := func(s *fnv1.State) function.State {
		return function.State{Composite: resource(s.GetComposite()), Resources: function.MapValues(s.GetResources(), resource)}
	}
	list := func(resources *fnv1.Resources) (objects []object) {
		for _, item := range resources.GetItems() {
			objects = append(objects, resource(item).Object)
		}
		return objects
	}
	return &function.Request{
		Observed: state(message.GetObserved()), Desired: state(message.GetDesired()), Context: function.FromStruct(message.GetContext()),
		Required: function.MapValues(message.GetRequiredResources(), list),
		Extra:    function.MapValues(message.GetExtraResources(), list), //nolint:staticcheck // Templates still read it.
		Schemas:  function.MapValues(message.GetRequiredSchemas(), func(s *fnv1.Schema) object { return function.FromStruct(s.GetOpenapiV3()) }),
		Credentials: function.MapValues(message.GetCredentials(), func(c *fnv1.Credentials) map[string][]byte {
			return c.GetCredentialData().GetData()
		}),
	}
}

func encodeResponse(response *function.Response) (*fnv1.RunFunctionResponse, error) {
	encoded, err := (&function.Request{Desired: response.Desired, Context: response.Context}).Message(nil)
	reply := &fnv1.RunFunctionResponse{
		Desired: encoded.GetDesired(), Context: encoded.GetContext(), Requirements: response.Requirements, Conditions: response.Conditions,
	}
	for _, result := range response.Results {
		severity := fnv1.Severity_SEVERITY_NORMAL
		if result.Warning {
			severity = fnv1.Severity_SEVERITY_WARNING
		}
		reply.Results = append(reply.Results, &fnv1.Result{Severity: severity, Message: result.Message})
	}
	return reply, err
}
