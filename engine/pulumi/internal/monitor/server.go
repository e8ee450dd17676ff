package monitor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
)

// These bound what one run may send: in one message, in all of them, and their number.
const (
	maxMessageBytes = 64 << 20
	maxTotalBytes   = 512 << 20
	maxCalls        = 50 * maxResources
)

// A Client is the running program, as the server needs it.
type Client struct {
	// Outputs returns the outputs that the program's SDKs declare for a token.
	Outputs func(token string) shape.Type
	// Dial connects to a port on which the program serves its callbacks.
	Dial func(ctx context.Context, port uint16) (net.Conn, error)
	// Abort stops the program.
	Abort func(cause error)
}

// Serve answers a program's calls until stop is called.
func (m *Monitor) Serve(listener net.Listener, client Client) (stop func()) {
	s := &server{monitor: m, client: client, callbacks: newCallbacks(client.Dial)}
	grpcServer := grpc.NewServer(grpc.MaxRecvMsgSize(maxMessageBytes), grpc.UnaryInterceptor(s.guard), grpc.WaitForHandlers(true))
	rpc.RegisterResourceMonitorServer(grpcServer, s)
	rpc.RegisterEngineServer(grpcServer, &engine{monitor: m})
	go func() { _ = grpcServer.Serve(listener) }()
	return func() {
		grpcServer.Stop()
		s.callbacks.close()
	}
}

type server struct {
	rpc.UnimplementedResourceMonitorServer
	monitor   *Monitor
	client    Client
	callbacks *callbacks
	// packages holds each request of RegisterPackage, by the reference that it was given.
	packages sync.Map

	calls, bytes atomic.Int64
}

// guard enforces the limits, and keeps a fault in one call from ending the whole check.
func (s *server) guard(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (response any, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
			s.client.Abort(err)
		} else if errors.Is(err, errLimit) {
			s.client.Abort(err)
		}
	}()
	message, _ := request.(proto.Message)
	if s.calls.Add(1) > maxCalls || s.bytes.Add(int64(proto.Size(message))) > maxTotalBytes {
		return nil, fmt.Errorf("%w: more than %d calls or %d MiB to the engine", errLimit, maxCalls, maxTotalBytes>>20)
	}
	return handle(ctx, request)
}

// features are what the monitor supports, by the names that older SDKs ask for them.
var features = map[string]rpc.ResourceMonitorFeature{
	"secrets":            rpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_SECRETS,
	"resourceReferences": rpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_RESOURCE_REFERENCES,
	"outputValues":       rpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_OUTPUT_VALUES,
	"aliasSpecs":         rpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_ALIAS_SPECS,
	"replacementTrigger": rpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_REPLACEMENT_TRIGGER,
	"deletedWith":        rpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_DELETED_WITH,
	"replaceWith":        rpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_REPLACE_WITH,
	"transforms":         rpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_TRANSFORMS,
	"invokeTransforms":   rpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_INVOKE_TRANSFORMS,
	"parameterization":   rpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_PARAMETERIZATION,
	"resourceHooks":      rpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_RESOURCE_HOOKS,
	"errorHooks":         rpc.ResourceMonitorFeature_RESOURCE_MONITOR_FEATURE_ERROR_HOOKS,
}

func (*server) SupportsFeature(_ context.Context, request *rpc.SupportsFeatureRequest) (*rpc.SupportsFeatureResponse, error) {
	_, supported := features[request.GetId()]
	return &rpc.SupportsFeatureResponse{HasSupport: supported}, nil
}

func (s *server) GetDeploymentInfo(context.Context, *emptypb.Empty) (*rpc.DeploymentInfo, error) {
	m := s.monitor
	return &rpc.DeploymentInfo{
		Project: m.Project.Name, Stack: m.Stack.Name, Organization: Organization,
		Config: m.Config, ConfigSecretKeys: m.SecretKeys, DryRun: true, Parallel: Parallel,
		SupportedFeatures: slices.Collect(maps.Values(features)),
	}, nil
}

// Parallel is how many calls a program is told that it may have under way.
const Parallel = 16

func (s *server) RegisterPackage(_ context.Context, request *rpc.RegisterPackageRequest) (*rpc.RegisterPackageResponse, error) {
	reference := request.GetName() + "/" + request.GetVersion() + "/" + request.GetParameterization().GetName()
	s.packages.Store(reference, request)
	return &rpc.RegisterPackageResponse{Ref: reference}, nil
}

// Hooks act on the real world, so they are accepted and never called.

func (*server) RegisterResourceHook(context.Context, *rpc.RegisterResourceHookRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (*server) RegisterErrorHook(context.Context, *rpc.RegisterErrorHookRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (*server) SignalAndWaitForShutdown(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

// engine is the second service that an SDK connects to.
type engine struct {
	rpc.UnimplementedEngineServer
	monitor *Monitor

	root atomic.Value
}

func (e *engine) Log(_ context.Context, request *rpc.LogRequest) (*emptypb.Empty, error) {
	if request.GetSeverity() == rpc.LogSeverity_ERROR {
		e.monitor.logError(request.GetMessage())
	}
	return &emptypb.Empty{}, nil
}

func (e *engine) GetRootResource(context.Context, *rpc.GetRootResourceRequest) (*rpc.GetRootResourceResponse, error) {
	root, _ := e.root.Load().(string)
	return &rpc.GetRootResourceResponse{Urn: root}, nil
}

func (e *engine) SetRootResource(_ context.Context, request *rpc.SetRootResourceRequest) (*rpc.SetRootResourceResponse, error) {
	e.root.Store(request.GetUrn())
	return &rpc.SetRootResourceResponse{}, nil
}

func (*engine) RequirePulumiVersion(context.Context, *rpc.RequirePulumiVersionRequest) (*rpc.RequirePulumiVersionResponse, error) {
	return &rpc.RequirePulumiVersionResponse{}, nil
}
