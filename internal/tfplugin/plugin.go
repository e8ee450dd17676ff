// Package tfplugin asks a provider's binary for its schema, its validation and its plans, in
// versions 5 and 6 of the plugin protocol.
package tfplugin

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
)

// timeout ends a program that is no plugin, and a plan that waits for a cloud that is not there.
const timeout = 2 * time.Minute

// handshake is the environment by which a provider knows that it was started as a plugin.
var handshake = []string{
	"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
	"PLUGIN_PROTOCOL_VERSIONS=5,6",
	"TF_LOG_SDK=off", "TF_LOG_PROVIDER=off",
}

// A Plugin is a provider's process. It is safe for concurrent use.
type Plugin struct {
	process *exec.Cmd
	conn    *grpc.ClientConn
	// protocol is "5" or "6".
	protocol string
}

// Start runs a provider. It gets the command's Env and never this process's, which may hold credentials.
func Start(command *exec.Cmd) (*Plugin, error) {
	command.Env = slices.Concat(command.Env, handshake)
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &Plugin{process: command}
	deadline := time.AfterFunc(timeout, func() { _ = stdout.Close() })
	defer deadline.Stop()
	if err := p.connect(stdout); err != nil {
		p.Close()
		return nil, fmt.Errorf("connecting to %s: %w", command.Path, err)
	}
	return p, nil
}

// connect reads the line "core version|protocol version|network|address|grpc" and dials the address.
func (p *Plugin) connect(stdout io.Reader) error {
	line, err := bufio.NewReader(stdout).ReadSlice('\n')
	if err != nil {
		return fmt.Errorf("reading the handshake: %w", err)
	}
	parts := strings.Split(string(line), "|")
	if len(parts) < 5 || parts[1] != "5" && parts[1] != "6" {
		return fmt.Errorf("unexpected handshake %q", line)
	}
	p.protocol = parts[1]
	target := parts[3]
	if parts[2] == "unix" {
		target = "unix://" + target
	}
	p.conn, err = grpc.NewClient(target, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(),
		grpc.WithDefaultCallOptions(grpc.ForceCodec(rawCodec{}), grpc.MaxCallRecvMsgSize(1<<28)))
	return err
}

// A method is a call's name in each version of the protocol, and the field of its response that has the diagnostics.
type method struct {
	five, six   string
	diagnostics int
}

// call returns the response and the errors among its diagnostics.
func (p *Plugin) call(ctx context.Context, m method, request []byte) (message, Diagnostics, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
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

// Close stops the provider.
func (p *Plugin) Close() {
	if p.conn != nil {
		_ = p.conn.Close()
	}
	// It may have crashed already, and it always ends with a signal.
	_ = p.process.Process.Kill()
	_ = p.process.Wait()
}
