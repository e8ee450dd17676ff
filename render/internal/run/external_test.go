package run

import (
	"context"
	"errors"
	"net"
	"os"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/crossplane/function-sdk-go/proto/v1beta1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/remote"
)

// TestMain lets the test binary stand in for a function's executable.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "--insecure" {
		os.Exit(m.Run())
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", strings.TrimPrefix(os.Args[2], "--address="))
	if err == nil {
		server := grpc.NewServer()
		fnv1.RegisterFunctionRunnerServiceServer(server, labeller{})
		err = server.Serve(listener)
	}
	panic(err)
}

// A labeller requires a Zone, and copies it into each desired resource.
type labeller struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
}

func (labeller) RunFunction(_ context.Context, request *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	response := &fnv1.RunFunctionResponse{Desired: request.GetDesired(), Requirements: &fnv1.Requirements{
		Resources: map[string]*fnv1.ResourceSelector{"zone": {ApiVersion: "v1", Kind: "Zone"}},
	}}
	switch request.GetInput().GetFields()["end"].GetStringValue() {
	case "error":
		return nil, errors.New("broken")
	case "fatal":
		response.Results = []*fnv1.Result{{Severity: fnv1.Severity_SEVERITY_FATAL, Message: "refused"}}
	}
	for _, zone := range request.GetRequiredResources()["zone"].GetItems() {
		for _, resource := range response.GetDesired().GetResources() {
			resource.Resource.Fields["zone"] = structpb.NewStructValue(zone.GetResource())
			resource.Ready = fnv1.Ready_READY_TRUE
		}
	}
	return response, nil
}

type betaOnly struct {
	v1beta1.UnimplementedFunctionRunnerServiceServer
}

func (betaOnly) RunFunction(context.Context, *v1beta1.RunFunctionRequest) (*v1beta1.RunFunctionResponse, error) {
	return &v1beta1.RunFunctionResponse{Results: []*v1beta1.Result{{Severity: v1beta1.Severity_SEVERITY_NORMAL, Message: "beta"}}}, nil
}

func listen(t *testing.T, register func(*grpc.Server)) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer()
	register(server)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func runExternal(t *testing.T, options engine.Options, target, input string) (fixture, *Output) {
	t.Helper()
	options.Functions = map[string]string{"mine": target}
	external := remote.NewServers(options)
	t.Cleanup(external.Close)
	f := compile(t, Options{External: external}, templated("kind: Thing # at: template\nmetadata: {annotations: {NAME: a}}")+
		"- {step: mine, functionRef: {name: mine}, input: "+input+"} # at: step")
	return f, f.run(t, Input{Objects: func(string, string) []object { return []object{{"count": int64(3)}} }})
}

func TestExternalFunctions(t *testing.T) {
	address := listen(t, func(s *grpc.Server) { fnv1.RegisterFunctionRunnerServiceServer(s, labeller{}) })
	executable, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{address, executable} {
		f, out := runExternal(t, engine.Options{}, target, "{}")
		if out.Failure != nil {
			t.Fatal(out.Failure.Message)
		}
		expect(t, "result", []any{true, object{"count": int64(3)}}, []any{out.Ready, out.Resources[0].Object["zone"]})
		f.expectFields(t, out.Resources[0].Origin.Source, map[string]string{"kind": "template", "zone.count": "step"})
	}
	failures := map[string]struct {
		options       engine.Options
		target, input string
		kind          function.FailureKind
	}{
		"refused":           {engine.Options{}, address, "{end: fatal}", function.Failed},
		"broken":            {engine.Options{}, address, "{end: error}", function.Failed},
		"unknown service":   {engine.Options{}, listen(t, func(*grpc.Server) {}), "{}", function.Unavailable},
		"--no-exec":         {engine.Options{NoExec: true}, executable, "{}", function.Unavailable},
		"not an executable": {engine.Options{}, "./no-such-function", "{}", function.Unavailable},
	}
	for message, c := range failures {
		if _, out := runExternal(t, c.options, c.target, c.input); out.Failure == nil || out.Failure.Kind != c.kind || !strings.Contains(out.Failure.Message, message) {
			t.Errorf("got %+v, want %s: %s", out.Failure, c.kind, message)
		}
	}
}

func TestAFunctionOfTheBetaProtocol(t *testing.T) {
	address := listen(t, func(s *grpc.Server) { v1beta1.RegisterFunctionRunnerServiceServer(s, betaOnly{}) })
	_, out := runExternal(t, engine.Options{}, address, "{}")
	expect(t, "result", "beta", out.Results[0].Message)
}
