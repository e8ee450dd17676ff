package monitor

import (
	"context"
	"fmt"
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
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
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

// apply runs a resource's own transforms, then its ancestors', then the stack's. It changes the
// registration's inputs and returns its options.
func (t *transforms) apply(
	ctx context.Context, m *Monitor, r *Registration, options *rpc.TransformResourceOptions, own []*rpc.Callback,
) (*rpc.TransformResourceOptions, error) {
	t.mu.Lock()
	chain := slices.Concat(own, t.byResource[r.Parent])
	t.byResource[urn.New(m.Stack.Name, m.Project.Name, r.Parent, r.Type, r.Name)] = chain
	chain = slices.Concat(chain, t.stack)
	t.mu.Unlock()
	if len(chain) == 0 {
		return options, nil
	}
	properties, err := r.inputsWithDependencies()
	if err != nil {
		return nil, err
	}
	for _, callback := range chain {
		request := &rpc.TransformRequest{Type: r.Type, Name: r.Name, Custom: r.Custom, Parent: r.Parent, Properties: properties, Options: options}
		var response rpc.TransformResponse
		if err := t.call(ctx, callback, request, &response); err != nil {
			m.LogError(err.Error())
			return nil, err
		}
		if response.GetProperties() != nil {
			properties = response.GetProperties()
		}
		if response.GetOptions() != nil {
			options = response.GetOptions()
		}
	}
	r.InputDependencies = map[string][]string{}
	r.Inputs = decodeObject(properties, r.InputDependencies)
	return options, nil
}

func (r *Registration) inputsWithDependencies() (*structpb.Struct, error) {
	wire := make(map[string]any, len(r.Inputs))
	for name, value := range r.Inputs {
		wire[name] = property.EncodeOutput(value, r.InputDependencies[name])
	}
	return structpb.NewStruct(wire)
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
