// Package planner has a real provider plan changes for a made-up account. It needs no credentials
// and reaches no cloud.
package planner

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/process"
	"github.com/iac-advisor/iac-advisor/internal/tfplugin"
)

// The errors after which a provider is started again for the next plan.
var (
	ErrCrashed = errors.New("it crashed")
	ErrHung    = errors.New("it did not answer in time")
)

// Options say which provider to run, and how.
type Options struct {
	// Name is the provider's short name, such as "aws".
	Name, Binary string
	// Timeout bounds the start and each call.
	Timeout time.Duration
	Env     []string
	// Sandbox is nil for none.
	Sandbox *process.Sandbox
}

// A Provider is a running provider. It is not safe for concurrent use.
type Provider struct {
	// Schema gives a type to each attribute, also to one that has nested attributes.
	Schema *tfjson.ProviderSchema
	// Home is the folder that the provider runs in.
	Home string
	// Unconfigured is why the provider refused the made-up account. Most providers plan all the same.
	Unconfigured error

	options Options
	// cloud is the provider's proxy and endpoint, which has nothing.
	cloud *httptest.Server
	// plugin is nil after a crash.
	plugin     *tfplugin.Plugin
	configured bool
}

// Start runs a provider and reads its schema.
func Start(ctx context.Context, options Options) (*Provider, error) {
	home, err := os.MkdirTemp("", "provider")
	if err != nil {
		return nil, err
	}
	p := &Provider{Home: home, options: options}
	p.cloud = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"__type":"ResourceNotFoundException"}`, http.StatusBadRequest)
	}))
	err = writeAzureCLI(home)
	if err == nil {
		err = p.start(ctx)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close stops the provider.
func (p *Provider) Close() {
	p.stop()
	p.cloud.Close()
	_ = os.RemoveAll(p.Home)
}

func (p *Provider) stop() {
	if p.plugin != nil {
		p.plugin.Close()
	}
	p.plugin, p.configured = nil, false
}

func (p *Provider) start(ctx context.Context) error {
	command := process.Command{Path: p.options.Binary, Dir: p.Home, Env: slices.Concat(p.environment(), p.options.Env)}
	if p.options.Sandbox != nil {
		sandbox := *p.options.Sandbox
		sandbox.Write = append(slices.Clone(sandbox.Write), p.Home)
		command.Sandbox = &sandbox
	}
	var err error
	p.plugin, err = tfplugin.Start(ctx, command, p.options.Timeout)
	// The schemas of the clouds take seconds, and those providers answer without being asked for one.
	if err != nil || p.Schema != nil && slices.Contains([]string{"aws", "google", "azurerm"}, p.options.Name) {
		return err
	}
	schema, err := p.plugin.Schema(ctx)
	if err != nil {
		return p.failed(err)
	}
	if p.Schema == nil {
		p.Schema = schema
		addNestedTypes(schema.ConfigSchema.Block)
		for _, resource := range schema.ResourceSchemas {
			addNestedTypes(resource.Block)
		}
	}
	return nil
}

// failed stops a provider that can answer no further call.
func (p *Provider) failed(err error) error {
	switch {
	case tfplugin.Crashed(err):
		p.stop()
		return ErrCrashed
	case tfplugin.TimedOut(err):
		p.stop()
		return ErrHung
	}
	return err
}

func (p *Provider) prepare(ctx context.Context) error {
	if p.plugin == nil {
		if err := p.start(ctx); err != nil {
			return err
		}
	}
	if p.configured {
		return nil
	}
	block := p.Schema.ConfigSchema.Block
	config, err := conform(block, p.account())
	if err == nil {
		err = p.failed(p.plugin.Configure(ctx, TypeOf(block), config))
	}
	if p.plugin == nil {
		return err
	}
	p.Unconfigured, p.configured = err, true
	return nil
}

// Plan asks what a configuration would do to a resource. The prior state is null for a new one.
func (p *Provider) Plan(ctx context.Context, resourceType string, prior, config cty.Value) (tfplugin.Plan, error) {
	schema := p.Schema.ResourceSchemas[resourceType]
	if schema == nil {
		return tfplugin.Plan{}, fmt.Errorf("it has no resource type %s", resourceType)
	}
	if err := p.prepare(ctx); err != nil {
		return tfplugin.Plan{}, err
	}
	plan, err := p.plugin.Plan(ctx, resourceType, TypeOf(schema.Block), prior, propose(schema.Block, prior, config), config)
	if err == nil && (plan.State.IsNull() || !plan.State.IsKnown()) {
		err = errors.New("it planned no state")
	}
	return plan, p.failed(err)
}
