package language

import (
	"context"
	_ "embed"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
)

//go:embed launch.cjs
var nodeLauncher []byte

func prepareNode(_ context.Context, c *child) *Failure {
	var err error
	c.path, err = exec.LookPath("node")
	if err != nil {
		return &Failure{Cause: NoRuntime, Message: "node is not on PATH", Remedy: "install Node.js"}
	}
	c.install = nodeInstalls[c.nearest("package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock")]
	if err := c.linkPackages(); err != nil {
		return &Failure{Cause: Stopped, Message: "the installed packages cannot be linked into the copy of the base"}
	}
	runner := findRunner(c.tree.Abs(c.dir))
	if runner == "" {
		return &Failure{Cause: NoPackages, Message: "the package @pulumi/pulumi is not installed", Remedy: c.remedy()}
	}
	c.packages = packageFolders(c.tree.Installed.Abs(c.dir))
	launcher, failure := c.writeLauncher("launch.cjs", nodeLauncher)
	c.args = func(address string, settings monitor.Settings) []string {
		if c.project.Plugin {
			return []string{launcher, filepath.Join(runner, "..", "..", "run-plugin", "index.js"), c.tree.Abs(c.dir), address}
		}
		return slices.Concat(strings.Fields(c.project.Option("nodeargs")), []string{
			launcher, runner, "--monitor", address, "--engine", address, "--organization", monitor.Organization,
			"--project", c.project.Name, "--stack", settings.Stack.Name, "--root-directory", c.tree.Abs(c.project.Dir),
			"--parallel", strconv.Itoa(monitor.Parallel), "--pwd", c.tree.Abs(c.dir), "--dry-run", c.entry,
		})
	}
	// Checking types takes most of a real preview's time, and is the compiler's job.
	c.env = []string{
		"PULUMI_NODEJS_TYPESCRIPT=" + strconv.FormatBool(c.project.Option("typescript") != "false"),
		"PULUMI_NODEJS_TRANSPILE_ONLY=true", "TS_NODE_TRANSPILE_ONLY=true", "NO_COLOR=1",
		"TS_NODE_IGNORE_DIAGNOSTICS=" + optionDiagnostics(),
	}
	if config := c.project.Option("tsconfig"); config != "" {
		c.env = append(c.env, "PULUMI_NODEJS_TSCONFIG_PATH="+config)
	}
	c.outputs = func(log *launcherLog, token string) shape.Type {
		if module := log.lookup(token).Module; module != "" {
			return c.typeScript.Outputs(module, urn.Member(token))
		}
		return shape.Type{}
	}
	return failure
}

// optionDiagnostics lists the compiler's complaints about its options. ts-node reports them when it
// only transpiles, but lets a real run pass.
func optionDiagnostics() string {
	codes := []string{"6046", "6059", "6304", "6379"}
	for code := 5000; code < 5200; code++ {
		codes = append(codes, strconv.Itoa(code))
	}
	return strings.Join(codes, ",")
}

// findRunner returns the SDK's own entry point for programs, found as Node finds packages.
func findRunner(dir string) string {
	for _, above := range ancestors(dir) {
		if runner := filepath.Join(above, "node_modules", "@pulumi", "pulumi", "cmd", "run", "index.js"); exists(runner) {
			return runner
		}
	}
	return ""
}

// packageFolders returns each node_modules that Node searches from a folder. One that is a link
// counts only if it leads to another node_modules, since the repository may have committed it.
func packageFolders(dir string) []string {
	var folders []string
	for _, above := range ancestors(dir) {
		folder := filepath.Join(above, "node_modules")
		if target, _ := filepath.EvalSymlinks(folder); filepath.Base(target) == "node_modules" {
			folders = append(folders, folder)
		}
	}
	return folders
}

var nodeInstalls = map[string]string{
	"": "npm install", "package-lock.json": "npm ci", "yarn.lock": "yarn install", "pnpm-lock.yaml": "pnpm install", "bun.lock": "bun install",
}
