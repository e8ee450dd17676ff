package language

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/project"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/shape"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/process"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A child is a program that runs as a process. Its language fills in how.
type child struct {
	*Host
	project *project.Project
	// dir is the program's folder in the tree, and entry its entry point from there.
	dir, entry string
	// scratch holds the launcher or the binary, and a folder for each run.
	scratch string

	path string
	// args returns the arguments for a run, given the monitor's address.
	args func(address string, settings monitor.Settings) []string
	env  []string
	// passEnv names the user's variables that the runtime needs.
	passEnv []string
	timeout time.Duration
	// outputs returns what the SDKs declare for a token.
	outputs func(log *launcherLog, token string) shape.Type
	// packages are the folders outside the repository that the program loads code from.
	packages []string
	// caches are those that it may write to as well. Its writes are discarded.
	caches []string
	// reads are known before any run.
	reads []string
	// install is the command that installs the program's packages.
	install string
}

func (c *child) Close() { _ = os.RemoveAll(c.scratch) }

// writeLauncher puts a script into the scratch folder and returns its path.
func (c *child) writeLauncher(name string, content []byte) (string, *Failure) {
	path := filepath.Join(c.scratch, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return "", &Failure{Cause: Stopped, Message: "the temporary folder cannot be written"}
	}
	return path, nil
}

func (c *child) Run(ctx context.Context, settings monitor.Settings) *Outcome {
	m := monitor.New(settings)
	log := &launcherLog{entries: map[string]entry{}}
	result, err := c.serve(ctx, m, log)
	outcome := &Outcome{Reads: slices.Concat(log.readsIn(c.tree), c.reads, m.Close())}
	outcome.Record = m.Record()
	outcome.UnsetVariables, outcome.IgnoredInputs, outcome.AbsentOutputs = log.unset, log.ignored, log.absentOutputs(c.outputs)
	if c.project.Runtime == "nodejs" {
		outcome.Arguments = func(token string) shape.Members {
			return c.typeScript.Arguments(log.lookup(token).Module, urn.Member(token))
		}
	}
	// Not every read of a process is seen, so its own folders count as read.
	c.project.Tree.NoteRead(c.project.Dir, c.dir)
	c.project.Tree.NoteRead(outcome.Reads...)
	if result != nil {
		outcome.Isolation = &result.Isolation
	}
	switch {
	case err != nil:
		outcome.Failure = c.stopped(err, c.timeout.String())
	case result.ExitCode != 0 || len(outcome.Errors) > 0:
		outcome.Failure = c.diagnose(outcome.Errors, result)
		if !c.options.AllowNetwork {
			outcome.Failure.LoginTool = log.loginTool()
		}
	}
	return outcome
}

func (c *child) serve(ctx context.Context, m *monitor.Monitor, log *launcherLog) (*process.Result, error) {
	home, err := os.MkdirTemp(c.scratch, "")
	if err != nil {
		return nil, err
	}
	log.path = filepath.Join(home, "log")
	listener, address, err := listen(ctx, home)
	if err != nil {
		return nil, err
	}
	defer func() { _ = listener.Close() }()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	command := c.command(c.path, c.args(address, m.Settings)...)
	command.Env = slices.Concat(command.Env, c.pulumiEnv(address, m.Settings), c.ownEnv(home, log, m.Settings))
	command.Sandbox.Extra = map[string]string{}
	for name, content := range m.Files {
		command.Sandbox.Extra[c.tree.Abs(name)] = content
	}
	running, err := process.Start(ctx, command)
	if err != nil {
		return nil, err
	}
	outputs := func(token string) shape.Type { return c.outputs(log, token) }
	defer m.Serve(listener, monitor.Client{Outputs: outputs, Dial: running.Dial, Abort: abort})()
	return running.Wait()
}

// listen uses a Unix socket, which a program can reach without a network.
func listen(ctx context.Context, dir string) (net.Listener, string, error) {
	var config net.ListenConfig
	if runtime.GOOS == "windows" {
		listener, err := config.Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return nil, "", err
		}
		return listener, listener.Addr().String(), nil
	}
	socket := filepath.Join(dir, "s")
	listener, err := config.Listen(ctx, "unix", socket)
	if err != nil {
		return nil, "", errors.New("no socket can be made in the temporary folder; set TMPDIR to a short path")
	}
	return listener, "unix://" + socket, nil
}

func (c *child) command(path string, args ...string) process.Command {
	sandbox := c.options.Sandbox(append([]string{c.tree.Installed.Root, c.tree.Root}, c.caches...)...)
	sandbox.Read = append(sandbox.Read, c.packages...)
	sandbox.Write = []string{c.scratch}
	command := process.Command{
		Path: path, Args: args, Dir: c.tree.Abs(c.dir), PassEnv: slices.Concat(c.options.PassEnv, c.passEnv),
		Timeout: c.timeout, Sandbox: sandbox,
	}
	if !c.options.AllowNetwork {
		// A build that the program starts would otherwise retry its registry for minutes.
		command.Env = []string{"npm_config_offline=true", "PIP_NO_INDEX=1"}
	}
	return command
}

// regionVariables are where the clouds' own SDKs look for what a stack's config holds.
var regionVariables = map[string][]string{
	"AWS_REGION": {"aws:region", "aws-native:region"}, "AWS_DEFAULT_REGION": {"aws:region", "aws-native:region"},
	"GOOGLE_CLOUD_PROJECT": {"gcp:project"},
}

// ownEnv returns the variables of a program, a plugin or a language host that do not come from the engine.
func (c *child) ownEnv(home string, log *launcherLog, settings monitor.Settings) []string {
	env := slices.Concat(c.homeIn(home), c.env, []string{"IAC_ADVISOR_LOG=" + log.path, "IAC_ADVISOR_ROOT=" + c.tree.Root})
	if len(settings.Variables) > 0 {
		// The program chose these names, so its launcher sets them, once it is confined.
		variables, _ := json.Marshal(settings.Variables)
		env = append(env, "IAC_ADVISOR_VARIABLES="+string(variables))
	}
	for variable, keys := range regionVariables {
		for _, key := range slices.Backward(keys) {
			if value := settings.Config[key]; value != "" && !slices.Contains(c.options.PassEnv, variable) {
				env = append(env, variable+"="+value)
			}
		}
	}
	return env
}

// homeIn gives a program an empty home. A version manager's shim needs the real one to find the runtime.
func (c *child) homeIn(dir string) []string {
	env := []string{"TMPDIR=" + dir, "TEMP=" + dir, "TMP=" + dir}
	if slices.Contains(c.options.PassEnv, "HOME") {
		return env
	}
	if own, err := os.UserHomeDir(); err == nil && (strings.Contains(c.path, "shims") || strings.Contains(c.path, ".volta")) {
		dir = own
	}
	return append(env, "HOME="+dir, "USERPROFILE="+dir)
}

func (c *child) pulumiEnv(address string, settings monitor.Settings) []string {
	config, _ := json.Marshal(settings.Config)
	secretKeys, _ := json.Marshal(append([]string{}, settings.SecretKeys...))
	return []string{
		"PULUMI_MONITOR=" + address, "PULUMI_ENGINE=" + address, "PULUMI_DRY_RUN=true",
		"PULUMI_ORGANIZATION=" + monitor.Organization, "PULUMI_PROJECT=" + c.project.Name, "PULUMI_STACK=" + settings.Stack.Name,
		"PULUMI_ROOT_DIRECTORY=" + c.tree.Abs(c.project.Dir), "PULUMI_PARALLEL=" + strconv.Itoa(monitor.Parallel),
		"PULUMI_CONFIG=" + string(config), "PULUMI_CONFIG_SECRET_KEYS=" + string(secretKeys),
	}
}

// remedy tells the user to run the install command.
func (c *child) remedy() string {
	install, dir := c.install, c.dir
	// Only Pulumi generates the SDKs of these, and it installs the other packages too.
	if c.project.HasPackages() {
		install, dir = "pulumi install", c.project.Dir
	}
	if dir == "." {
		return fmt.Sprintf("run `%s`", install)
	}
	return fmt.Sprintf("run `%s` in %s", install, dir)
}

// nearest returns the first of some names that is in the program's folder or above it, in the tree.
func (c *child) nearest(names ...string) string {
	for dir := range source.Upwards(c.dir) {
		for _, name := range names {
			if c.project.Tree.Has(path.Join(dir, name)) {
				return name
			}
		}
	}
	return ""
}

// ancestors lists a folder on disk and those above it.
func ancestors(dir string) []string {
	dirs := []string{dir}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
