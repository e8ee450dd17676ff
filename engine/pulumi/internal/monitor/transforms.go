package monitor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
)

// transforms calls back the functions that a program has registered to change resources and invokes.
type transforms struct {
	dial func(ctx context.Context, port uint16) (net.Conn, error)

	mu           sync.Mutex
	stack        []*rpc.Callback
	invoke       []*rpc.Callback
	byResource   map[string][]*rpc.Callback
	connectionTo map[uint16]*grpc.ClientConn
}

func newTransforms(dial func(context.Context, uint16) (net.Conn, error)) *transforms {
	return &transforms{dial: dial, byResource: map[string][]*rpc.Callback{}, connectionTo: map[uint16]*grpc.ClientConn{}}
}

func (s *server) RegisterStackTransform(_ context.Context, callback *rpc.Callback) (*emptypb.Empty, error) {
	s.transforms.mu.Lock()
	defer s.transforms.mu.Unlock()
	s.transforms.stack = append(s.transforms.stack, callback)
	return &emptypb.Empty{}, nil
}

func (s *server) RegisterStackInvokeTransform(_ context.Context, callback *rpc.Callback) (*emptypb.Empty, error) {
	s.transforms.mu.Lock()
	defer s.transforms.mu.Unlock()
	s.transforms.invoke = append(s.transforms.invoke, callback)
	return &emptypb.Empty{}, nil
}

// chain returns a resource's own transforms, then its ancestors', then the stack's.
func (t *transforms) chain(address string, request *rpc.RegisterResourceRequest) []*rpc.Callback {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.byResource[address] = slices.Concat(request.GetTransforms(), t.byResource[request.GetParent()])
	return slices.Concat(t.byResource[address], t.stack)
}

// apply returns a resource's inputs and options as its transforms leave them.
func (t *transforms) apply(ctx context.Context, address string, request *rpc.RegisterResourceRequest) (*rpc.TransformResponse, error) {
	result := &rpc.TransformResponse{Properties: request.GetObject(), Options: optionsOf(request)}
	if len(request.GetTransforms()) > 0 {
		result.Properties = withDependencies(request)
	}
	for _, callback := range t.chain(address, request) {
		var response rpc.TransformResponse
		err := t.call(ctx, callback, &rpc.TransformRequest{
			Type: request.GetType(), Name: request.GetName(), Custom: request.GetCustom(), Parent: request.GetParent(),
			Properties: result.GetProperties(), Options: result.GetOptions(),
		}, &response)
		if err != nil {
			return nil, err
		}
		result.Properties = cmp.Or(response.GetProperties(), result.GetProperties())
		result.Options = cmp.Or(response.GetOptions(), result.GetOptions())
	}
	return result, nil
}

// withDependencies makes an Output of each input that does not carry its dependencies itself. The
// engine does so only for a resource that has transforms of its own.
func withDependencies(request *rpc.RegisterResourceRequest) *structpb.Struct {
	carried := map[string][]string{}
	fields := maps.Clone(request.GetObject().GetFields())
	for name, value := range decodeObject(request.GetObject(), carried) {
		needed := request.GetPropertyDependencies()[name].GetUrns()
		if slices.ContainsFunc(needed, func(address string) bool { return !slices.Contains(carried[name], address) }) {
			fields[name], _ = structpb.NewValue(property.EncodeOutput(value, needed))
		}
	}
	return &structpb.Struct{Fields: fields}
}

func (t *transforms) applyToInvoke(ctx context.Context, invoke *rpc.ResourceInvokeRequest) (map[string]any, error) {
	t.mu.Lock()
	chain := t.invoke
	t.mu.Unlock()
	args := invoke.GetArgs()
	for _, callback := range chain {
		request := &rpc.TransformInvokeRequest{Token: invoke.GetTok(), Args: args, Options: &rpc.TransformInvokeOptions{Provider: invoke.GetProvider()}}
		var response rpc.TransformInvokeResponse
		if err := t.call(ctx, callback, request, &response); err != nil {
			return nil, err
		}
		if response.GetArgs() != nil {
			args = response.GetArgs()
		}
	}
	return decodeObject(args, nil), nil
}

func (t *transforms) call(ctx context.Context, callback *rpc.Callback, request, response proto.Message) error {
	connection, err := t.connect(callback.GetTarget())
	if err != nil {
		return err
	}
	encoded, err := proto.Marshal(request)
	if err != nil {
		return err
	}
	answer, err := rpc.NewCallbacksClient(connection).Invoke(ctx, &rpc.CallbackInvokeRequest{Token: callback.GetToken(), Request: encoded})
	if err != nil {
		return fmt.Errorf("a transform failed: %w", err)
	}
	return proto.Unmarshal(answer.GetResponse(), response)
}

// connect goes only to the program's own loopback interface, whatever host the program names.
func (t *transforms) connect(target string) (*grpc.ClientConn, error) {
	address, err := netip.ParseAddrPort("127.0.0.1:" + target[strings.LastIndex(target, ":")+1:])
	if err != nil {
		return nil, fmt.Errorf("a transform's address has no port: %w", err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.connectionTo[address.Port()] == nil {
		connection, err := grpc.NewClient("passthrough:///"+address.String(),
			grpc.WithTransportCredentials(insecure.NewCredentials()),
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)),
			grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return t.dial(ctx, address.Port()) }))
		if err != nil {
			return nil, err
		}
		t.connectionTo[address.Port()] = connection
	}
	return t.connectionTo[address.Port()], nil
}

func (t *transforms) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, connection := range t.connectionTo {
		_ = connection.Close()
	}
}
