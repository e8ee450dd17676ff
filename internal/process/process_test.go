//go:build unix

package process

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(script string) Command { return Command{Path: "sh", Args: []string{"-c", script}} }

// eachMode runs a test without a sandbox and with as much of one as the machine gives.
func eachMode(t *testing.T, test func(*testing.T, *Sandbox)) {
	t.Run("plain", func(t *testing.T) { test(t, nil) })
	t.Run("sandbox", func(t *testing.T) { test(t, &Sandbox{}) })
}

func TestRunReturnsOutputAndStatus(t *testing.T) {
	eachMode(t, func(t *testing.T, sandbox *Sandbox) {
		command := shell("cat; echo problem >&2; exit 3")
		command.Stdin, command.Sandbox = strings.NewReader("hello"), sandbox
		result, err := Run(t.Context(), command)
		if err != nil || string(result.Stdout) != "hello" || string(result.Stderr) != "problem\n" || result.ExitCode != 3 {
			t.Errorf("Run() = %+v, %v", result, err)
		}
	})
}

func TestEnvironmentIsAllowListed(t *testing.T) {
	t.Setenv("AWS_SECRET_ACCESS_KEY", "withheld")
	t.Setenv("STAGE", "passed")
	eachMode(t, func(t *testing.T, sandbox *Sandbox) {
		command := shell(`echo "$AWS_SECRET_ACCESS_KEY,$STAGE,$OWN"`)
		command.PassEnv, command.Env, command.Sandbox = []string{"STAGE"}, []string{"OWN=set"}, sandbox
		result, err := Run(t.Context(), command)
		if err != nil || string(result.Stdout) != ",passed,set\n" {
			t.Errorf("Run() = %+v, %v", result, err)
		}
	})
}

func TestLimitsStopTheChild(t *testing.T) {
	eachMode(t, func(t *testing.T, sandbox *Sandbox) {
		loop := shell("while :; do sleep 1; done")
		loop.Timeout, loop.Sandbox = 50*time.Millisecond, sandbox
		if _, err := Run(t.Context(), loop); !errors.Is(err, ErrTimeout) {
			t.Errorf("a loop ended with %v", err)
		}
		flood := shell("yes")
		flood.MaxOutput, flood.Sandbox = 1000, sandbox
		if result, err := Run(t.Context(), flood); !errors.Is(err, ErrOutputLimit) || len(result.Stdout) != 1000 {
			t.Errorf("a flood ended with %v", err)
		}
	})
}

// The descendant holds a pipe open, so the pipe's end shows that it is gone.
func TestDescendantsEndWithTheChild(t *testing.T) {
	for name, ending := range map[string]string{"exit": "exit", "cancel": "wait"} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(t *testing.T, sandbox *Sandbox) {
				pipe := filepath.Join(t.TempDir(), "pipe")
				if err := syscall.Mkfifo(pipe, 0o600); err != nil {
					t.Fatal(err)
				}
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				command := shell(`exec 3>"$PIPE"; sleep 3600 & ` + ending)
				command.Env, command.Sandbox = []string{"PIPE=" + pipe}, sandbox
				child, err := Start(ctx, command)
				if err != nil {
					t.Fatal(err)
				}
				reader, err := os.Open(pipe)
				if err != nil {
					t.Fatal(err)
				}
				defer func() { _ = reader.Close() }()
				var want error
				if name == "cancel" {
					cancel()
					want = context.Canceled
				}
				if _, err := child.Wait(); !errors.Is(err, want) {
					t.Errorf("Wait() = %v, want %v", err, want)
				}
				_ = reader.SetReadDeadline(time.Now().Add(time.Minute))
				if _, err := io.ReadAll(reader); err != nil {
					t.Errorf("a descendant lives on: %v", err)
				}
			})
		})
	}
}
