package probe

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

// callTimeout ends a plan that waits for a cloud that is not there.
const callTimeout = 2 * time.Minute

// handshake is the environment by which a provider knows that it was started as a plugin.
var handshake = []string{
	"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
	"PLUGIN_PROTOCOL_VERSIONS=5,6",
	"TF_LOG_SDK=off", "TF_LOG_PROVIDER=off",
}

// A plugin is a provider's process, spoken to in the plugin protocol.
type plugin struct {
	process *exec.Cmd
	conn    *grpc.ClientConn
	// version is "5" or "6". The messages that are used here are the same in both.
	version string
}

func startPlugin(ctx context.Context, binary string, env []string) (*plugin, error) {
	p := &plugin{process: exec.CommandContext(ctx, binary)}
	p.process.Env = slices.Concat(env, handshake)
	stdout, err := p.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.process.Start(); err != nil {
		return nil, err
	}
	if err := p.connect(stdout); err != nil {
		p.stop()
		return nil, fmt.Errorf("connecting to %s: %w", binary, err)
	}
	return p, nil
}

// connect reads the line "core version|protocol version|network|address|grpc" and dials the address.
func (p *plugin) connect(stdout io.Reader) error {
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return err
	}
	parts := strings.Split(line, "|")
	if len(parts) < 5 {
		return fmt.Errorf("unexpected handshake %q", line)
	}
	p.version = parts[1]
	target := parts[3]
	if parts[2] == "unix" {
		target = "unix://" + target
	}
	p.conn, err = grpc.NewClient(target, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.ForceCodec(rawCodec{}), grpc.MaxCallRecvMsgSize(1<<28)))
	return err
}

// call invokes a method, and turns an error among the diagnostics in the response's given field into its own.
func (p *plugin) call(ctx context.Context, method string, request []byte, diagnostics int) (message, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var response []byte
	if err := p.conn.Invoke(ctx, "/tfplugin"+p.version+".Provider/"+method, request, &response); err != nil {
		return nil, err
	}
	reply := parse(response)
	for _, raw := range reply[diagnostics] {
		const severity, summary, detail, isError = 1, 2, 3, "\x01"
		if d := parse(raw); string(d.first(severity)) == isError {
			return nil, errors.New(strings.TrimSpace(string(d.first(summary)) + " " + string(d.first(detail))))
		}
	}
	return reply, nil
}

func (p *plugin) stop() {
	if p.conn != nil {
		_ = p.conn.Close()
	}
	// It may have crashed already, and it always ends with a signal.
	_ = p.process.Process.Kill()
	_ = p.process.Wait()
}
