package language

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/monitor"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A hosted is a program that its runtime's own language host runs.
type hosted struct{ *child }

// prepareHosted finds the language host where the pulumi CLI does: on PATH, beside the CLI, or among the plugins.
func prepareHosted(_ context.Context, c *child) *Failure {
	name := "pulumi-language-" + c.project.Runtime
	unsupported := &Failure{
		Cause: Unsupported, Message: fmt.Sprintf("programs whose runtime is %q need %s, which is not installed", c.project.Runtime, name),
		Remedy: "put the folder of the pulumi CLI on PATH, or run with --engine cli and your own login",
	}
	// The repository chooses the runtime, which must not lead to another program.
	if strings.ContainsAny(c.project.Runtime, `/\`) {
		return unsupported
	}
	c.path = FindInstalled("language", c.project.Runtime, "").Binary
	if c.path == "" {
		return unsupported
	}
	c.install = "pulumi install"
	c.timeout = cmp.Or(c.options.Timeout, hostedTimeout)
	c.args = func(address string, _ monitor.Settings) []string { return []string{address} }
	c.passEnv = []string{"JAVA_HOME", "DOTNET_ROOT"}
	c.packages = []string{filepath.Dir(c.path), os.Getenv("JAVA_HOME"), os.Getenv("DOTNET_ROOT")}
	c.showBuildCaches()
	return nil
}

// showBuildCaches gives NuGet, Maven and Gradle their packages, and not the files beside those that hold logins.
func (c *child) showBuildCaches() {
	home, _ := os.UserHomeDir()
	nuget := cmp.Or(os.Getenv("NUGET_PACKAGES"), filepath.Join(home, ".nuget", "packages"))
	maven := filepath.Join(home, ".m2", "repository")
	gradle := cmp.Or(os.Getenv("GRADLE_USER_HOME"), filepath.Join(home, ".gradle"))
	c.caches = slices.DeleteFunc([]string{nuget, maven, filepath.Join(gradle, "caches"), filepath.Join(gradle, "wrapper")}, func(dir string) bool { return !exists(dir) })
	c.env = []string{
		"NUGET_PACKAGES=" + nuget, "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "GRADLE_USER_HOME=" + gradle,
		// Without its settings, Maven would not take a package that came through a mirror.
		"MAVEN_OPTS=-Dmaven.legacyLocalRepo=true",
	}
}

func (h hosted) Run(ctx context.Context, settings monitor.Settings) *Outcome {
	m := monitor.New(settings)
	h.project.Tree.NoteRead(h.project.Dir, h.dir)
	outcome := &Outcome{}
	s, failure := h.startService(ctx, m)
	if failure == nil {
		failure = h.runOn(ctx, s, m)
		result, _ := s.stop()
		outcome.Isolation = &result.Isolation
	}
	outcome.Reads = m.Close()
	outcome.Record, outcome.Failure = m.Record(), failure
	return outcome
}

func (h hosted) runOn(ctx context.Context, s *service, m *monitor.Monitor) *Failure {
	written, _ := model.Path{"runtime", "options"}.In(h.project.Doc.Value)
	fields, _ := written.(map[string]any)
	options, _ := structpb.NewStruct(fields)
	root, dir := h.tree.Abs(h.project.Dir), h.tree.Abs(h.dir)
	client := rpc.NewLanguageRuntimeClient(s.connection)
	// Older hosts take the engine's address only as an argument.
	_, _ = client.Handshake(ctx, &rpc.LanguageHandshakeRequest{EngineAddress: s.address, RootDirectory: &root, ProgramDirectory: &dir})
	response, err := client.Run(ctx, &rpc.RunRequest{
		Organization: monitor.Organization, Project: h.project.Name, Stack: m.Stack.Name, Config: m.Config, ConfigSecretKeys: m.SecretKeys,
		DryRun: true, Parallel: monitor.Parallel, MonitorAddress: s.address, Pwd: dir,
		Info: &rpc.ProgramInfo{RootDirectory: root, ProgramDirectory: dir, EntryPoint: h.entry, Options: options},
	})
	if err == nil && response.GetError() == "" && !response.GetBail() && len(m.Record().Errors) == 0 {
		return nil
	}
	return h.serviceFailure(s, m, []string{response.GetError(), status.Convert(err).Message()})
}
