package pulumi

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/property"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

// An oracle is the real pulumi CLI, with a file backend, and with its language host and its
// providers served by the test, so that it needs no plugin.
type oracle struct {
	t      *testing.T
	pulumi string
	// client is the address of the test's language host. Without it the CLI starts an installed one.
	client string
	env    []string
}

func newOracle(t *testing.T) *oracle {
	t.Helper()
	o := &oracle{t: t, pulumi: tooltest.Need(t, "pulumi")}
	o.client = serve(t, func(s *grpc.Server) { rpc.RegisterLanguageRuntimeServer(s, &languageHost{}) })
	_, port, _ := net.SplitHostPort(serve(t, func(s *grpc.Server) { rpc.RegisterResourceProviderServer(s, &testProvider{}) }))
	o.env = []string{
		"PULUMI_HOME=" + t.TempDir(), "PULUMI_BACKEND_URL=file://" + filepath.ToSlash(t.TempDir()), "PULUMI_CONFIG_PASSPHRASE=test",
		"PULUMI_DEBUG_PROVIDERS=random:" + port + ",aws:" + port, "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
		"PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_SKIP_CHECKPOINTS=true",
	}
	return o
}

// attach adds a provider that listens on a port.
func (o *oracle) attach(name, port string) {
	for i, variable := range o.env {
		if strings.HasPrefix(variable, "PULUMI_DEBUG_PROVIDERS=") {
			o.env[i] += "," + name + ":" + port
		}
	}
}

// hostArgument makes the test's binary a language host.
const hostArgument = "serve-as-language-host"

func serveAsLanguageHost() error {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := grpc.NewServer()
	rpc.RegisterLanguageRuntimeServer(server, &languageHost{})
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	return server.Serve(listener)
}

func serve(t *testing.T, register func(*grpc.Server)) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer()
	register(server)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func (o *oracle) run(dir string, args ...string) []byte {
	o.t.Helper()
	cmd := exec.CommandContext(o.t.Context(), o.pulumi, append(args, "--non-interactive", "--stack=dev")...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), o.env...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		o.t.Fatalf("pulumi %v: %v\n%s%s", args, err, output, stderr.String())
	}
	return output
}

func (o *oracle) init(dir string) { o.run(dir, "stack", "init") }

func (o *oracle) up(dir string) { o.run(dir, "up", "--yes", "--skip-preview", "--client="+o.client) }

func (o *oracle) preview(dir string) []byte {
	return o.run(dir, "preview", "--json", "--show-sames", "--show-replacement-steps", "--client="+o.client)
}

// languageHost starts a program on the SDK's own entry point, with none of our launchers.
type languageHost struct {
	rpc.UnimplementedLanguageRuntimeServer
}

func (*languageHost) GetRequiredPlugins(context.Context, *rpc.GetRequiredPluginsRequest) (*rpc.GetRequiredPluginsResponse, error) {
	return &rpc.GetRequiredPluginsResponse{}, nil
}

func (*languageHost) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{}, nil
}

func (h *languageHost) Run(ctx context.Context, request *rpc.RunRequest) (*rpc.RunResponse, error) {
	dir := request.GetInfo().GetProgramDirectory()
	args := []string{"--monitor", request.GetMonitorAddress(), "--project", request.GetProject(), "--stack", request.GetStack(), "--parallel", "16"}
	var cmd *exec.Cmd
	if _, err := os.Stat(filepath.Join(dir, "__main__.py")); err == nil {
		module, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/pulumi/pulumi/sdk/v3").Output()
		if err != nil {
			return nil, err
		}
		script := filepath.Join(strings.TrimSpace(string(module)), "python", "cmd", "pulumi-language-python-exec")
		cmd = exec.CommandContext(ctx, "python3", slices.Concat([]string{"-B", script}, args, []string{"--dry_run", fmt.Sprint(request.GetDryRun()), "."})...)
	} else {
		if request.GetDryRun() {
			args = append(args, "--dry-run")
		}
		runner := filepath.Join(os.Getenv(sdkVariable), "node_modules", "@pulumi", "pulumi", "cmd", "run")
		cmd = exec.CommandContext(ctx, "node", slices.Concat([]string{runner}, args, []string{"."})...)
	}
	config, _ := json.Marshal(request.GetConfig())
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PULUMI_CONFIG="+strings.Replace(string(config), "null", "{}", 1))
	if output, err := cmd.CombinedOutput(); err != nil {
		return &rpc.RunResponse{Error: fmt.Sprintf("%v: %s", err, output)}, nil
	}
	return &rpc.RunResponse{}, nil
}

// testProvider mimics the random provider, which replaces on any change, and an SQS queue, which
// replaces only for a new name or kind. Like the bridge, it then asks to delete a named queue first.
type testProvider struct {
	rpc.UnimplementedResourceProviderServer
	created atomic.Int64
}

func (*testProvider) Attach(context.Context, *rpc.PluginAttach) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (*testProvider) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{}, nil
}

// GetSchema serves Pulumi YAML, which checks a program against the types of its packages.
func (*testProvider) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	const properties = `{"prefix": {"type": "string"}}`
	const pet = `{"inputProperties": ` + properties + `, "properties": ` + properties + `}`
	return &rpc.GetSchemaResponse{Schema: `{"name": "random", "meta": {"moduleFormat": "(.*)(?:/[^/]*)"}, "resources": {"random:index/randomPet:RandomPet": ` + pet + `}}`}, nil
}

func (*testProvider) Configure(context.Context, *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	return &rpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}

func (*testProvider) Check(_ context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	return &rpc.CheckResponse{Inputs: request.GetNews()}, nil
}

func (*testProvider) Diff(_ context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	olds, news := request.GetOldInputs().AsMap(), request.GetNews().AsMap()
	response := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}
	keys := maps.Clone(olds)
	maps.Copy(keys, news)
	for key := range keys {
		if reflect.DeepEqual(olds[key], news[key]) {
			continue
		}
		response.Changes, response.Diffs = rpc.DiffResponse_DIFF_SOME, append(response.Diffs, key)
		if strings.HasPrefix(request.GetType(), "random:") || key == "name" || key == "fifoQueue" {
			response.Replaces = append(response.Replaces, key)
			response.DeleteBeforeReplace = news["name"] != nil
		}
	}
	return response, nil
}

func (p *testProvider) Create(_ context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	if request.GetPreview() {
		return &rpc.CreateResponse{Properties: request.GetProperties()}, nil
	}
	id := fmt.Sprintf("%d-generated", p.created.Add(1))
	outputs := map[string]any{"result": id, "hex": id, "arn": "arn:" + id, "url": "https://" + id}
	if strings.HasSuffix(request.GetType(), "RandomPassword") {
		outputs["result"] = property.Encode(property.Secret{Value: id})
	}
	maps.Copy(outputs, request.GetProperties().AsMap())
	properties, err := structpb.NewStruct(outputs)
	return &rpc.CreateResponse{Id: id, Properties: properties}, err
}

func (*testProvider) Update(_ context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	outputs := request.GetOlds()
	maps.Copy(outputs.Fields, request.GetNews().GetFields())
	return &rpc.UpdateResponse{Properties: outputs}, nil
}

func (*testProvider) Delete(context.Context, *rpc.DeleteRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}
