package language

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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
	paths := c.findGoPaths(ctx)
	if _, failure := c.goTool(ctx, paths, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", c.path, "."); failure != nil {
		return failure
	}
	listed, failure := c.goTool(ctx, paths, "list", "-buildvcs=false", "-deps", "-f", "{{if not .Standard}}{{.Dir}}{{end}}", ".")
	sdks := &shape.Go{}
	for line := range strings.Lines(listed) {
		dir := strings.TrimSpace(line)
		sdks.Dirs = append(sdks.Dirs, dir)
		if name, inside := c.tree.Rel(dir); inside {
			c.reads = append(c.reads, name)
		}
	}
	c.args = func(address string, _ monitor.Settings) []string {
		if c.project.Plugin {
			return []string{address}
		}
		return nil
	}
	c.outputs = func(_ *launcherLog, token string) shape.Type { return sdks.Outputs(token) }
	return failure
}

// goVariables tell the go command where its settings and caches are.
var goVariables = []string{
	"HOME", "USERPROFILE", "LOCALAPPDATA", "APPDATA", "XDG_CACHE_HOME", "XDG_CONFIG_HOME",
	"GOROOT", "GOPATH", "GOCACHE", "GOMODCACHE", "GOENV", "GOTOOLCHAIN", "CGO_ENABLED",
}

// goPaths are what a build needs outside the repository. The program itself gets none of them.
type goPaths struct {
	Root     string `json:"GOROOT"`
	Settings string `json:"GOENV"`
	Cache    string `json:"GOCACHE"`
	Modules  string `json:"GOMODCACHE"`
}

// findGoPaths asks the user's go unconfined, in an empty folder. If it fails, the build says why.
func (c *child) findGoPaths(ctx context.Context) goPaths {
	var paths goPaths
	result, err := process.Run(ctx, process.Command{
		Path: "go", Args: []string{"env", "-json", "GOROOT", "GOENV", "GOCACHE", "GOMODCACHE"}, Dir: c.scratch,
		PassEnv: goVariables, Env: []string{"GOTOOLCHAIN=local", "GOPROXY=off", "GOWORK=off"}, Timeout: defaultTimeout,
	})
	if err == nil && json.Unmarshal(result.Stdout, &paths) == nil && filepath.IsAbs(paths.Cache) {
		// A cache that the build made in its emptied home would be lost.
		_ = os.MkdirAll(paths.Cache, 0o755)
	}
	return paths
}

// goTool runs the go command with the user's caches, and lets it download nothing.
func (c *child) goTool(ctx context.Context, paths goPaths, args ...string) (string, *Failure) {
	command := c.command("go", args...)
	command.Timeout = max(command.Timeout, buildTimeout)
	command.PassEnv = slices.Concat(goVariables, command.PassEnv)
	command.Sandbox.Read = append(command.Sandbox.Read, paths.Root, paths.Settings)
	command.Sandbox.Write = append(command.Sandbox.Write, paths.Cache, paths.Modules)
	command.Env = []string{"GOPROXY=off", "GOFLAGS=-trimpath=false", "GOTMPDIR=" + c.scratch}
	result, err := process.Run(ctx, command)
	switch {
	case errors.Is(err, process.ErrTimeout):
		return "", &Failure{Cause: Stopped, Message: "its build did not finish in " + command.Timeout.String(), Remedy: "run `go build` in it once, to fill Go's cache"}
	case err != nil:
		return "", c.stopped(err, command.Timeout.String())
	case result.ExitCode != 0:
		return "", c.diagnose(nil, result)
	}
	return string(result.Stdout), nil
}
