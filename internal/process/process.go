// Package process runs other people's programs: with an allow-listed environment, a deadline and
// bounded output, in a process group that is always reaped, and on Linux in namespaces.
package process

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"time"
)

// DefaultMaxOutput bounds each output stream of a Command that sets no bound.
const DefaultMaxOutput = 8 << 20

// pipeGrace is how long output is awaited from a descendant that left the process group.
const pipeGrace = 200 * time.Millisecond

// The reasons for which a child is stopped or not started.
var (
	ErrTimeout     = errors.New("it did not finish in time")
	ErrOutputLimit = errors.New("it wrote more output than the limit")
	ErrNoIsolation = errors.New("this machine cannot isolate programs")
)

// A Command says what to run and how to confine it.
type Command struct {
	// Path is looked up on PATH if it holds no separator.
	Path string
	Args []string
	Dir  string

	// Env are NAME=VALUE pairs. They win over what is taken from this process's environment.
	Env []string
	// PassEnv names the variables to pass on beyond the allow list.
	PassEnv []string
	// InheritEnv passes on the whole environment, for a tool that needs the user's own settings. A
	// sandbox then leaves it the home folder too, less the logins.
	InheritEnv bool

	Stdin io.Reader
	// Stdout and Stderr, where set, take that stream as it is written, in place of the Result.
	Stdout, Stderr io.Writer
	// Timeout is the deadline. Zero is none.
	Timeout time.Duration
	// MaxOutput bounds each of stdout and stderr, in bytes. A child that passes it is stopped.
	MaxOutput int

	// Sandbox asks for isolation. Nil is none.
	Sandbox *Sandbox
}

// A Result is what a child left. An exit status other than 0 is no error of Run or Wait.
type Result struct {
	Stdout, Stderr []byte
	// ExitCode is negative or above 128 for a child that a signal ended.
	ExitCode  int
	Isolation Isolation
}

// A Process is a started child. Wait or Stop must be called.
type Process struct {
	cancel context.CancelCauseFunc
	dial   dialer
	listen listener
	stdout *boundedBuffer

	done   chan struct{}
	result *Result
	err    error
}

type dialer func(ctx context.Context, address string) (net.Conn, error)

// A listener listens inside a child's network.
type listener func(address string) (net.Listener, error)

// errStopped is the cause with which Stop ends a child.
var errStopped = errors.New("stopped")

// Run starts a command and waits for it. The Result is nil only if it did not start.
func Run(ctx context.Context, command Command) (*Result, error) {
	child, err := Start(ctx, command)
	if err != nil {
		return nil, err
	}
	return child.Wait()
}

// Start starts a command. It and all that it starts end when it exits or the context ends.
func Start(ctx context.Context, command Command) (*Process, error) {
	path, err := exec.LookPath(command.Path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	limit := cmp.Or(command.MaxOutput, DefaultMaxOutput)
	stdout, stderr := &boundedBuffer{limit: limit, stop: cancel, firstLine: make(chan string, 1)}, &boundedBuffer{limit: limit, stop: cancel}
	started, err := launch(command, func() *exec.Cmd {
		cmd := exec.Command(path, command.Args...)
		cmd.Dir = command.Dir
		cmd.Env = command.environment()
		cmd.Stdin = command.Stdin
		cmd.Stdout, cmd.Stderr = cmp.Or[io.Writer](command.Stdout, stdout), cmp.Or[io.Writer](command.Stderr, stderr)
		cmd.WaitDelay = pipeGrace
		return cmd
	})
	if err != nil {
		cancel(err)
		return nil, fmt.Errorf("starting %s: %w", command.Path, err)
	}
	p := &Process{cancel: cancel, dial: started.dial, listen: started.listen, stdout: stdout, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		p.err = p.supervise(ctx, started, command.Timeout)
		p.result = &Result{stdout.content, stderr.content, started.cmd.ProcessState.ExitCode(), started.isolation}
	}()
	return p, nil
}

// A child is a started command with the means to end all that it started.
type child struct {
	cmd       *exec.Cmd
	isolation Isolation
	dial      dialer
	// listen is nil for a child on this process's network.
	listen listener
	kill   func()
}

func (p *Process) supervise(ctx context.Context, started *child, timeout time.Duration) error {
	if timeout > 0 {
		defer time.AfterFunc(timeout, func() { p.cancel(ErrTimeout) }).Stop()
	}
	killed := make(chan struct{})
	context.AfterFunc(ctx, func() {
		started.kill()
		close(killed)
	})
	_ = started.cmd.Wait() // The exit status is in ProcessState.
	p.cancel(errStopped)
	<-killed
	if cause := context.Cause(ctx); !errors.Is(cause, errStopped) {
		return cause
	}
	return nil
}

// Wait waits for the child. Its error is ErrTimeout, ErrOutputLimit or the context's cause.
func (p *Process) Wait() (*Result, error) {
	<-p.done
	return p.result, p.err
}

// Stop ends the child and all that it started, and returns what it wrote.
func (p *Process) Stop() *Result {
	p.cancel(errStopped)
	<-p.done
	return p.result
}

// Done is closed when the child has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Dial connects to a TCP port that the child listens on at its own loopback address, which is
// not this process's when the child is cut off from the network.
func (p *Process) Dial(ctx context.Context, port uint16) (net.Conn, error) {
	return p.dial(ctx, fmt.Sprintf("127.0.0.1:%d", port))
}

// Listen takes over a listener on a loopback address, and returns one that the child reaches at that address.
func (p *Process) Listen(outside net.Listener) (net.Listener, error) {
	if p.listen == nil {
		return outside, nil
	}
	defer func() { _ = outside.Close() }()
	return p.listen(outside.Addr().String())
}

// FirstLine waits for the first line of the child's standard output, or else for its end. It may be called once.
func (p *Process) FirstLine() string {
	select {
	case line := <-p.stdout.firstLine:
		return line
	case <-p.done:
		return ""
	}
}

func dialDirectly(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

// A boundedBuffer keeps the start of a stream, and stops the child that writes past its limit.
type boundedBuffer struct {
	content []byte
	limit   int
	stop    context.CancelCauseFunc
	// firstLine may be nil.
	firstLine chan string
	hasLine   bool
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	room := b.limit - len(b.content)
	b.content = append(b.content, data[:min(room, len(data))]...)
	if b.firstLine != nil && !b.hasLine && bytes.Contains(data, []byte("\n")) {
		line, _, _ := bytes.Cut(b.content, []byte("\n"))
		b.hasLine = true
		b.firstLine <- string(line)
	}
	if len(data) > room {
		b.stop(ErrOutputLimit)
	}
	return len(data), nil
}
