// Package tfplugin asks a provider's binary for its schema, its validation and its plans, in
// versions 5 and 6 of the plugin protocol.
package tfplugin

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/iac-advisor/iac-advisor/internal/process"
)

// handshake is the environment by which a provider knows that it was started as a plugin.
var handshake = []string{
	"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
	"PLUGIN_PROTOCOL_VERSIONS=5,6",
	"TF_LOG_SDK=off", "TF_LOG_PROVIDER=off",
}

// A Plugin is a provider's process. It is safe for concurrent use.
type Plugin struct {
	child   *process.Process
	conn    *grpc.ClientConn
	timeout time.Duration
	// protocol is "5" or "6".
	protocol string
}

// Start runs a provider until the context ends or Close is called. The command's Dir is the provider's
// home, and holds its socket. The timeout bounds the start and each call.
func Start(ctx context.Context, command process.Command, timeout time.Duration) (*Plugin, error) {
	home := []string{"HOME=" + command.Dir, "TMPDIR=" + command.Dir, "PLUGIN_UNIX_SOCKET_DIR=" + command.Dir}
	command.Env = slices.Concat(command.Env, home, handshake)
	command.Stderr = io.Discard
	child, err := process.Start(ctx, command)
	if err != nil {
		return nil, err
	}
	p := &Plugin{child: child, timeout: timeout}
	deadline := time.AfterFunc(timeout, func() { child.Stop() })
	line := child.FirstLine()
	inTime := deadline.Stop()
	switch {
	case !inTime:
		err = process.ErrTimeout
	case line == "":
		err = errors.New("it ended before it answered")
	default:
		err = p.connect(line, command.Dir)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// connect reads the line "core version|protocol version|network|address|grpc" and dials the address.
func (p *Plugin) connect(line, home string) error {
	parts := strings.Split(line, "|")
	if len(parts) < 5 || parts[1] != "5" && parts[1] != "6" {
		return errors.New("it does not speak version 5 or 6 of the plugin protocol")
	}
	p.protocol = parts[1]
	dial, err := p.dialer(parts[2], parts[3], home)
	if err != nil {
		return err
	}
	p.conn, err = grpc.NewClient("passthrough:///provider", grpc.WithContextDialer(dial), grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.ForceCodec(rawCodec{}), grpc.MaxCallRecvMsgSize(1<<28)))
	return err
}

// dialer takes only an address that is the provider's own, since we connect from outside its sandbox.
func (p *Plugin) dialer(network, address, home string) (func(context.Context, string) (net.Conn, error), error) {
	if at, err := netip.ParseAddrPort(address); err == nil && network == "tcp" && at.Addr().IsLoopback() {
		return func(ctx context.Context, _ string) (net.Conn, error) { return p.child.Dial(ctx, at.Port()) }, nil
	}
	socket, err := os.Lstat(address)
	if err != nil || socket.Mode()&os.ModeSocket == 0 || address != filepath.Join(home, filepath.Base(address)) {
		return nil, errors.New("it names an address that is not its own")
	}
	return func(ctx context.Context, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", address)
	}, nil
}

// A method is a call's name in each version of the protocol, and the field of its response that has the diagnostics.
type method struct {
	five, six   string
	diagnostics int
}

// call returns the response and the errors among its diagnostics.
func (p *Plugin) call(ctx context.Context, m method, request []byte) (message, Diagnostics, error) {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	name := m.five
	if p.protocol == "6" {
		name = m.six
	}
	var response []byte
	if err := p.conn.Invoke(ctx, "/tfplugin"+p.protocol+".Provider/"+name, request, &response); err != nil {
		return nil, nil, err
	}
	reply := parse(response)
	return reply, decodeErrors(reply[m.diagnostics]), nil
}

// Crashed reports whether a call failed because the provider has ended, as it does when it panics.
func Crashed(err error) bool { return status.Code(err) == codes.Unavailable }

// TimedOut reports whether a call failed because the provider did not answer in time.
func TimedOut(err error) bool { return status.Code(err) == codes.DeadlineExceeded }

// Close stops the provider.
func (p *Plugin) Close() {
	if p.conn != nil {
		_ = p.conn.Close()
	}
	p.child.Stop()
}
