// Package remote runs a composition function over gRPC.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/process"
)

const (
	startTimeout = 30 * time.Second
	callTimeout  = time.Minute
	// betaMethod is what functions built before Crossplane v1.17 serve. Its messages are the same.
	betaMethod = "/apiextensions.fn.proto.v1beta1.FunctionRunnerService/RunFunction"
)

// A Server is a function at an address, or an executable that starts when it is first called.
// It is safe for concurrent use.
type Server struct {
	target  string
	options engine.Options
	shield  []string

	mutex      sync.Mutex
	connection *grpc.ClientConn
	process    *process.Process
	// err is why it could not be started, which is not tried twice.
	err error
}

// Servers are the functions that run outside this process, by name. They are safe for concurrent use.
type Servers map[string]*Server

// NewServers takes the options' Functions: by name, a gRPC address or an executable. An executable
// is confined as the options say, and cannot change the folders in shield.
func NewServers(options engine.Options, shield ...string) Servers {
	servers := Servers{}
	for name, target := range options.Functions {
		servers[name] = &Server{target: target, options: options, shield: shield}
	}
	return servers
}

// Close ends the connections and the programs. The functions start again if they are needed again.
func (s Servers) Close() {
	for _, server := range s {
		server.close()
	}
}

func (s *Server) close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.connection != nil {
		_ = s.connection.Close()
	}
	if s.process != nil {
		s.process.Stop()
	}
	s.connection, s.process, s.err = nil, nil, nil
}

func (s *Server) call(ctx context.Context, request *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	connection, err := s.connect(ctx)
	if err != nil {
		return nil, status.Error(codes.Unavailable, err.Error())
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(max(s.options.Timeout, 0), callTimeout))
	defer cancel()
	response := &fnv1.RunFunctionResponse{}
	err = connection.Invoke(ctx, fnv1.FunctionRunnerService_RunFunction_FullMethodName, request, response)
	if status.Code(err) == codes.Unimplemented {
		err = connection.Invoke(ctx, betaMethod, request, response)
	}
	return response, err
}

func (s *Server) connect(ctx context.Context) (*grpc.ClientConn, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.connection != nil || s.err != nil {
		return s.connection, s.err
	}
	target := s.target
	options := []grpc.DialOption{grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy()}
	if !IsAddress(target) {
		var dial func(context.Context, string) (net.Conn, error)
		dial, s.err = s.start(ctx)
		if s.err != nil {
			return nil, s.err
		}
		target = "passthrough:///function"
		options = append(options, grpc.WithContextDialer(dial))
	}
	s.connection, s.err = grpc.NewClient(target, options...)
	return s.connection, s.err
}

// IsAddress tells an address, which has a port or a scheme, from an executable.
func IsAddress(target string) bool {
	return strings.Contains(target[len(filepath.VolumeName(target)):], ":")
}

// start runs the executable with the flags of the Go and Python SDKs, and waits until it listens.
func (s *Server) start(ctx context.Context) (func(context.Context, string) (net.Conn, error), error) {
	name := filepath.Base(s.target)
	if s.options.NoExec {
		return nil, fmt.Errorf("--no-exec forbids running %s", name)
	}
	path, err := exec.LookPath(s.target)
	if err != nil {
		return nil, fmt.Errorf("%s is not an executable", name)
	}
	port, err := freePort(ctx)
	if err != nil {
		return nil, err
	}
	// It serves later calls too, so only Close ends it.
	child, err := process.Start(context.WithoutCancel(ctx), process.Command{
		Path:    path,
		Args:    []string{"--insecure", fmt.Sprintf("--address=127.0.0.1:%d", port)},
		PassEnv: s.options.PassEnv,
		Sandbox: s.options.Sandbox(s.shield...),
	})
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", name, err)
	}
	s.process = child
	if err := awaitListening(ctx, child, port); err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return func(ctx context.Context, _ string) (net.Conn, error) { return child.Dial(ctx, port) }, nil
}

func freePort(ctx context.Context) (uint16, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer func() { _ = listener.Close() }()
	address, err := netip.ParseAddrPort(listener.Addr().String())
	return address.Port(), err
}

func awaitListening(ctx context.Context, child *process.Process, port uint16) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		if connection, err := child.Dial(ctx, port); err == nil {
			return connection.Close()
		}
		select {
		case <-child.Done():
			return fmt.Errorf("exited with status %d before it listened: it must accept --insecure and --address", child.Stop().ExitCode)
		case <-ctx.Done():
			return errors.New("did not listen on its --address in time")
		case <-time.After(10 * time.Millisecond):
		}
	}
}
