package language

import (
	"cmp"
	"context"
	_ "embed"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
)

//go:embed launch.py
var pythonLauncher []byte

func preparePython(ctx context.Context, c *child) *Failure {
	toolchain := cmp.Or(c.project.Option("toolchain"), "auto")
	if toolchain == "auto" {
		toolchain = strings.TrimSuffix(c.nearest("uv.lock", "poetry.lock"), ".lock")
	}
	c.install = pythonInstall(toolchain, c.project.Option("virtualenv"))
	c.path = c.findPython(ctx, toolchain)
	if c.path == "" {
		return &Failure{Cause: NoRuntime, Message: "python3 is not on PATH", Remedy: "install Python"}
	}
	launcher, failure := c.writeLauncher("launch.py", pythonLauncher)
	c.args = func(string, monitor.Settings) []string { return []string{launcher, c.entry} }
	c.env = []string{"PYTHONDONTWRITEBYTECODE=1", "PYTHONHASHSEED=0", "PYTHONUTF8=1", "PYTHONWARNINGS=ignore", "IAC_ADVISOR_INSTALLED=" + c.tree.Installed.Root}
	if c.project.Plugin {
		c.args = func(address string, _ monitor.Settings) []string { return []string{launcher, c.entry, address} }
		c.env = append(c.env, "IAC_ADVISOR_PLUGIN="+c.project.Name, "PYTHONUNBUFFERED=1")
	}
	if home, err := os.UserHomeDir(); err == nil && runtime.GOOS == "linux" {
		userBase := cmp.Or(os.Getenv("PYTHONUSERBASE"), filepath.Join(home, ".local"))
		c.env = append(c.env, "PYTHONUSERBASE="+userBase)
		c.packages, _ = filepath.Glob(filepath.Join(userBase, "lib*", "python*"))
	}
	c.outputs = func(log *launcherLog, token string) shape.Type {
		scope := func(name string) shape.Members { return log.lookup(name).Members }
		return shape.NewObject(scope(token), scope)
	}
	return failure
}

func pythonInstall(toolchain, virtualenv string) string {
	switch {
	case toolchain == "uv":
		// A confined program cannot save bytecode, so without any each run compiles the SDKs anew.
		return "uv sync --compile-bytecode"
	case toolchain == "poetry":
		return "poetry install"
	case virtualenv != "":
		return "python3 -m venv " + virtualenv + " && " + virtualenv + "/bin/pip install -r requirements.txt"
	}
	return "python3 -m pip install -r requirements.txt"
}

// findPython prefers the environment that Pulumi would use. Where that has not been made, the
// Python on PATH serves, since CI often installs the packages there.
func (c *child) findPython(ctx context.Context, toolchain string) string {
	for _, environment := range c.virtualEnvironments(toolchain) {
		if python := interpreterIn(environment); python != "" {
			return python
		}
	}
	if toolchain == "poetry" {
		if python := interpreterIn(c.poetryEnvironment(ctx)); python != "" {
			return python
		}
	}
	for _, name := range []string{os.Getenv("PULUMI_PYTHON_CMD"), interpreterIn(os.Getenv("VIRTUAL_ENV")), "python3", "python"} {
		if python, err := exec.LookPath(name); err == nil {
			return python
		}
	}
	return ""
}

func (c *child) virtualEnvironments(toolchain string) []string {
	installed := c.tree.Installed
	var dirs []string
	if named := c.project.Option("virtualenv"); filepath.IsAbs(named) {
		dirs = append(dirs, named)
	} else if named != "" {
		dirs = append(dirs, installed.Abs(path.Join(c.project.Dir, named)), installed.Abs(path.Join(c.dir, named)))
	}
	dirs = append(dirs, installed.Abs(path.Join(c.dir, ".venv")), installed.Abs(path.Join(c.dir, "venv")))
	// The members of a workspace share the environment at its root.
	for dir := c.dir; dir != "." && (toolchain == "uv" || toolchain == "poetry"); {
		dir = path.Dir(dir)
		dirs = append(dirs, installed.Abs(path.Join(dir, ".venv")))
	}
	return dirs
}

func interpreterIn(environment string) string {
	for _, name := range []string{"bin/python", "Scripts/python.exe"} {
		if python := filepath.Join(environment, name); environment != "" && exists(python) {
			return python
		}
	}
	return ""
}
