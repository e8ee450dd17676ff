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

// transforms are the functions that a program and its plugins have registered to change resources and invokes.
type transforms struct {
	mu         sync.Mutex
	stack      []callback
	invoke     []callback
	byResource map[string][]callback
}

// A callback is a function of the process that registered it.
type callback struct {
	*rpc.Callback
	via *callbacks
}

// callbacks are the connections to one process.
type callbacks struct {
	dial func(ctx context.Context, port uint16) (net.Conn, error)

	mu           sync.Mutex
	connectionTo map[uint16]*grpc.ClientConn
}

func newCallbacks(dial func(context.Context, uint16) (net.Conn, error)) *callbacks {
	return &callbacks{dial: dial, connectionTo: map[uint16]*grpc.ClientConn{}}
}

func (s *server) RegisterStackTransform(_ context.Context, function *rpc.Callback) (*emptypb.Empty, error) {
	t := &s.monitor.transforms
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stack = append(t.stack, callback{function, s.callbacks})
	return &emptypb.Empty{}, nil
}

func (s *server) RegisterStackInvokeTransform(_ context.Context, function *rpc.Callback) (*emptypb.Empty, error) {
	t := &s.monitor.transforms
	t.mu.Lock()
	defer t.mu.Unlock()
	t.invoke = append(t.invoke, callback{function, s.callbacks})
	return &emptypb.Empty{}, nil
}

// chain returns a resource's own transforms, then its ancestors', then the stack's.
func (s *server) chain(address string, request *rpc.RegisterResourceRequest) []callback {
	t := &s.monitor.transforms
	t.mu.Lock()
	defer t.mu.Unlock()
	var own []callback
	for _, function := range request.GetTransforms() {
		own = append(own, callback{function, s.callbacks})
	}
	// A component that a plugin registers has those that its caller gave it.
	inherited, called := t.byResource[address]
	if !called {
		inherited = t.byResource[request.GetParent()]
	}
	t.byResource[address] = slices.Concat(own, inherited)
	return slices.Concat(t.byResource[address], t.stack)
}

// transform returns a resource's inputs and options as its transforms leave them.
func (s *server) transform(ctx context.Context, address string, request *rpc.RegisterResourceRequest) (*rpc.TransformResponse, error) {
	result := &rpc.TransformResponse{Properties: request.GetObject(), Options: optionsOf(request)}
	if len(request.GetTransforms()) > 0 {
		result.Properties = withDependencies(request)
	}
	for _, callback := range s.chain(address, request) {
		var response rpc.TransformResponse
		err := callback.call(ctx, &rpc.TransformRequest{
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
		if err := callback.call(ctx, request, &response); err != nil {
			return nil, err
		}
		if response.GetArgs() != nil {
			args = response.GetArgs()
		}
	}
	return decodeObject(args, nil), nil
}

func (c callback) call(ctx context.Context, request, response proto.Message) error {
	connection, err := c.via.connect(c.GetTarget())
	if err != nil {
		return err
	}
	encoded, err := proto.Marshal(request)
	if err != nil {
		return err
	}
	answer, err := rpc.NewCallbacksClient(connection).Invoke(ctx, &rpc.CallbackInvokeRequest{Token: c.GetToken(), Request: encoded})
	if err != nil {
		return fmt.Errorf("a transform failed: %w", err)
	}
	return proto.Unmarshal(answer.GetResponse(), response)
}

// connect goes only to the program's own loopback interface, whatever host the program names.
func (c *callbacks) connect(target string) (*grpc.ClientConn, error) {
	address, err := netip.ParseAddrPort("127.0.0.1:" + target[strings.LastIndex(target, ":")+1:])
	if err != nil {
		return nil, fmt.Errorf("a transform's address has no port: %w", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.connectionTo[address.Port()] == nil {
		connection, err := grpc.NewClient("passthrough:///"+address.String(),
			grpc.WithTransportCredentials(insecure.NewCredentials()),
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)),
			grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return c.dial(ctx, address.Port()) }))
		if err != nil {
			return nil, err
		}
		c.connectionTo[address.Port()] = connection
	}
	return c.connectionTo[address.Port()], nil
}

func (c *callbacks) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, connection := range c.connectionTo {
		_ = connection.Close()
	}
}
