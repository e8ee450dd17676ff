package monitor

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
)

// A ServedPlugin is a plugin that answers Pulumi's provider protocol.
type ServedPlugin struct {
	monitor *Monitor
	client  rpc.ResourceProviderClient
	// address is where the plugin reaches the monitor.
	address string

	configure, readSchema sync.Once
	schema                struct {
		Resources map[string]struct{ IsComponent bool }
	}
}

// Connect returns the plugin behind a connection.
func (m *Monitor) Connect(connection *grpc.ClientConn, address string) *ServedPlugin {
	return &ServedPlugin{monitor: m, client: rpc.NewResourceProviderClient(connection), address: address}
}

// IsComponent takes a type that the schema lacks for one, so that Construct says what is wrong with it.
func (p *ServedPlugin) IsComponent(ctx context.Context, token string) bool {
	p.readSchema.Do(func() {
		response, _ := p.client.GetSchema(ctx, &rpc.GetSchemaRequest{})
		_ = json.Unmarshal([]byte(response.GetSchema()), &p.schema)
	})
	resource, found := p.schema.Resources[token]
	return resource.IsComponent || !found
}

// Construct asks for a preview of a component.
func (p *ServedPlugin) Construct(ctx context.Context, r *Registration) (*Built, error) {
	// Some plugins wait for this, and those that have no config do not implement it.
	p.configure.Do(func() {
		_, _ = p.client.Configure(ctx, &rpc.ConfigureRequest{AcceptSecrets: true, AcceptResources: true})
	})
	inputs, err := encodeObject(r.Inputs)
	if err != nil {
		return nil, err
	}
	m := p.monitor
	request := &rpc.ConstructRequest{
		Organization: Organization, Project: m.Project.Name, Stack: m.Stack.Name, Config: m.Config, ConfigSecretKeys: m.SecretKeys,
		DryRun: true, Parallel: Parallel, MonitorEndpoint: p.address, Type: r.Type, Name: r.Name, Parent: r.Parent, Inputs: inputs,
		InputDependencies: map[string]*rpc.ConstructRequest_PropertyDependencies{}, Providers: m.providerReferences(r),
		Protect: r.Protect, RetainOnDelete: r.Retain, IgnoreChanges: r.IgnoreChanges, ReplaceOnChanges: r.ReplaceOnChanges,
	}
	for name, urns := range r.InputDependencies {
		request.InputDependencies[name] = &rpc.ConstructRequest_PropertyDependencies{Urns: urns}
	}
	response, err := p.client.Construct(ctx, request)
	if err != nil {
		return nil, errors.New(status.Convert(err).Message())
	}
	built := &Built{URN: response.GetUrn(), Dependencies: map[string][]string{}}
	for name, dependencies := range response.GetStateDependencies() {
		built.Dependencies[name] = dependencies.GetUrns()
	}
	built.Outputs = decodeObject(response.GetState(), built.Dependencies)
	return built, nil
}
