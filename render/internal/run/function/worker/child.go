package worker

import (
	"bufio"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/iac-advisor/iac-advisor/internal/process"
)

//go:embed scripts/*.py
var scripts embed.FS

const maxReply = 64 << 20

var errTooLarge = fmt.Errorf("the program's output is larger than the limit of %d MiB", maxReply>>20)

// A child is the worker's process.
type child struct {
	process           *process.Process
	folder            string
	requests, replies *os.File
	lines             *bufio.Scanner
}

func startChild(ctx context.Context, passEnv []string, sandbox process.Sandbox) (*child, error) {
	folder, err := os.MkdirTemp("", "iac-advisor-worker-")
	if err != nil {
		return nil, err
	}
	c := &child{folder: folder}
	if err := c.start(ctx, passEnv, sandbox); err != nil {
		c.stop()
		return nil, err
	}
	// A first line tells an interpreter that does not work from a program that crashes it.
	ctx, cancel := context.WithTimeout(ctx, defaultTimeout)
	defer cancel()
	if _, err := c.exchange(ctx, nil); err != nil {
		c.stop()
		return nil, err
	}
	return c, nil
}

func (c *child) start(ctx context.Context, passEnv []string, sandbox process.Sandbox) error {
	if err := os.CopyFS(c.folder, scripts); err != nil {
		return err
	}
	stdin, requests, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = stdin.Close() }()
	c.requests = requests
	replies, stdout, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = stdout.Close() }()
	c.replies = replies
	c.lines = bufio.NewScanner(replies)
	c.lines.Buffer(nil, maxReply)

	env := []string{"PYTHONDONTWRITEBYTECODE=1", "PYTHONHASHSEED=0", "PYTHONUTF8=1"}
	sandbox.Write = []string{c.folder}
	// Outside a virtual environment, pip installs into the home folder.
	if home, err := os.UserHomeDir(); err == nil && runtime.GOOS == "linux" {
		userBase := cmp.Or(os.Getenv("PYTHONUSERBASE"), filepath.Join(home, ".local"))
		env = append(env, "PYTHONUSERBASE="+userBase)
		sandbox.Read = append(slices.Clip(sandbox.Read), filepath.Join(userBase, "lib"))
	}
	c.process, err = process.Start(ctx, process.Command{
		Path: interpreter(), Args: []string{filepath.Join(c.folder, "scripts", "serve.py")},
		// A version manager chooses the interpreter by the folder.
		Dir: sandbox.Shield[0],
		Env: env, PassEnv: append([]string{"PYENV_VERSION", "APPDATA"}, passEnv...),
		Stdin: stdin, Stdout: stdout, Sandbox: &sandbox,
	})
	return err
}

// exchange writes a line and returns the next one, which is valid until the next exchange.
func (c *child) exchange(ctx context.Context, line []byte) ([]byte, error) {
	keep := context.AfterFunc(ctx, func() {
		c.process.Stop()
		// A descendant that outlives the process may hold the pipe open.
		_ = c.replies.Close()
	})
	_, err := c.requests.Write(line)
	answered := err == nil && c.lines.Scan()
	switch {
	case !keep():
		return nil, ctx.Err()
	case errors.Is(c.lines.Err(), bufio.ErrTooLong):
		return nil, errTooLarge
	case !answered:
		return nil, io.ErrUnexpectedEOF
	}
	return c.lines.Bytes(), nil
}

// finish lets an idle process end by itself. The CPU time of a confined one that is killed counts for nobody.
func (c *child) finish() {
	_ = c.requests.Close()
	select {
	case <-c.process.Done():
	case <-time.After(time.Second):
	}
}

// stop returns nil if the process did not start.
func (c *child) stop() *process.Result {
	defer func() { _ = errors.Join(c.requests.Close(), c.replies.Close(), os.RemoveAll(c.folder)) }()
	if c.process == nil {
		return nil
	}
	return c.process.Stop()
}
