package language

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/internal/process"
)

// maxSchemaBytes bounds one answer of a plugin. The largest is a package's schema.
const maxSchemaBytes = 256 << 20

// A service is a plugin or a language host: a process that prints a port and answers calls there.
type service struct {
	running    *process.Process
	connection *grpc.ClientConn
	// address is where it reaches the monitor. The SDKs of .NET and Java cannot use a Unix socket.
	address     string
	log         *launcherLog
	stopMonitor func()
}

func (c *child) startService(ctx context.Context, m *monitor.Monitor) (*service, *Failure) {
	home, err := os.MkdirTemp(c.scratch, "")
	if err != nil {
		return nil, c.stopped(err, "")
	}
	reserved, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, c.stopped(err, "")
	}
	s := &service{address: reserved.Addr().String(), log: &launcherLog{path: filepath.Join(home, "log"), entries: map[string]entry{}}}
	command := c.command(c.path, c.args(s.address, m.Settings)...)
	command.Env = slices.Concat(command.Env, c.ownEnv(home, s.log, m.Settings))
	ctx, abort := context.WithCancelCause(ctx)
	s.running, err = process.Start(ctx, command)
	if err != nil {
		abort(nil)
		_ = reserved.Close()
		return nil, c.stopped(err, "")
	}
	s.stopMonitor = func() { abort(nil) }
	if listener, err := s.running.Listen(reserved); err == nil {
		outputs := func(token string) shape.Type { return c.outputs(s.log, token) }
		stop := m.Serve(listener, monitor.Client{Outputs: outputs, Dial: s.running.Dial, Abort: abort})
		s.stopMonitor = func() {
			stop()
			abort(nil)
		}
	}
	if !s.connect() {
		return nil, c.serviceFailure(s, m, nil)
	}
	return s, nil
}

func (s *service) connect() bool {
	port, err := strconv.ParseUint(strings.TrimSpace(s.running.FirstLine()), 10, 16)
	if err != nil {
		return false
	}
	s.connection, err = grpc.NewClient("passthrough:///127.0.0.1",
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxSchemaBytes)),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return s.running.Dial(ctx, uint16(port)) }))
	return err == nil
}

// stop may be called twice. Its error is the limit that had ended the process already.
func (s *service) stop() (*process.Result, error) {
	if s.connection != nil {
		_ = s.connection.Close()
	}
	s.running.Stop()
	s.stopMonitor()
	return s.running.Wait()
}

// serviceFailure stops a service, and finds the error in what it printed and in what it answered.
func (c *child) serviceFailure(s *service, m *monitor.Monitor, answered []string) *Failure {
	result, err := s.stop()
	if err != nil {
		return c.stopped(err, c.timeout.String())
	}
	_, printed, _ := strings.Cut(string(result.Stdout), "\n")
	// A build tool prints the compiler's errors on standard output.
	report := *result
	report.Stderr = []byte(strings.Join(slices.Concat([]string{string(result.Stderr)}, buildErrors(printed), answered), "\n"))
	return c.diagnose(m.Record().Errors, &report)
}

func buildErrors(printed string) []string {
	return slices.DeleteFunc(strings.Split(printed, "\n"), func(line string) bool { return !strings.Contains(strings.ToLower(line), "error") })
}
