package language

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/internal/process"
)

// buildTimeout is long because the first build of a cloud's SDK takes minutes.
const buildTimeout = 15 * time.Minute

// prepareGo builds the program from its source, even where the project names a binary: a binary
// may be stale, and a base has none.
func prepareGo(ctx context.Context, c *child) *Failure {
	if _, err := exec.LookPath("go"); err != nil {
		return &Failure{Cause: NoRuntime, Message: "go is not on PATH", Remedy: "install Go"}
	}
	c.install = "go mod download"
	c.path = filepath.Join(c.scratch, "program.exe")
	if _, failure := c.goTool(ctx, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", c.path, "."); failure != nil {
		return failure
	}
	listed, failure := c.goTool(ctx, "list", "-buildvcs=false", "-deps", "-f", "{{if not .Standard}}{{.Dir}}{{end}}", ".")
	sdks := &shape.Go{}
	for line := range strings.Lines(listed) {
		dir := strings.TrimSpace(line)
		sdks.Dirs = append(sdks.Dirs, dir)
		if name, inside := c.tree.Rel(dir); inside {
			c.reads = append(c.reads, name)
		}
	}
	c.args = func(string, monitor.Settings) []string { return nil }
	c.outputs = func(_ *launcherLog, token string) shape.Type { return sdks.Outputs(token) }
	return failure
}

// goTool runs the go command with the user's caches, and lets it download nothing.
func (c *child) goTool(ctx context.Context, args ...string) (string, *Failure) {
	command := c.command("go", args...)
	command.Timeout = max(command.Timeout, buildTimeout)
	command.PassEnv = append([]string{
		"HOME", "USERPROFILE", "LOCALAPPDATA", "APPDATA", "XDG_CACHE_HOME", "XDG_CONFIG_HOME",
		"GOROOT", "GOPATH", "GOCACHE", "GOMODCACHE", "GOENV", "GOTOOLCHAIN", "CGO_ENABLED",
	}, command.PassEnv...)
	command.Env = []string{"GOPROXY=off", "GOFLAGS=-trimpath=false", "GOTMPDIR=" + c.scratch}
	result, err := process.Run(ctx, command)
	switch {
	case err != nil:
		return "", c.stopped(err, command.Timeout.String())
	case result.ExitCode != 0:
		return "", c.diagnose(nil, result)
	}
	return string(result.Stdout), nil
}
