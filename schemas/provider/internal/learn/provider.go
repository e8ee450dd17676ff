// Package learn finds the enums, ranges and conflicts that no schema has, by giving a real provider
// wrong values to validate and reading its messages.
package learn

import (
	"context"
	"log"
	"os"
	"sync"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/sync/errgroup"

	"github.com/iac-advisor/iac-advisor/internal/process"
	"github.com/iac-advisor/iac-advisor/internal/tfplugin"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// A Provider is a running provider that is started again when a value crashes it. It is never configured.
type Provider struct {
	Schema       *tfjson.ProviderSchema
	binary, home string

	mutex  sync.Mutex
	plugin *tfplugin.Plugin
}

// Start runs a provider's binary and reads its schema.
func Start(ctx context.Context, binary string) (*Provider, error) {
	home, err := os.MkdirTemp("", "provider")
	if err != nil {
		return nil, err
	}
	p := &Provider{binary: binary, home: home}
	p.Schema, err = p.start(ctx)
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Provider) start(ctx context.Context) (*tfjson.ProviderSchema, error) {
	command := process.Command{Path: p.binary, Dir: p.home}
	command.Env = []string{
		"GOGC=400", "GOMAXPROCS=1",
		// With it, azurerm asks the cloud for its locations.
		"ARM_PROVIDER_ENHANCED_VALIDATION=false",
	}
	plugin, err := tfplugin.Start(ctx, command, 2*time.Minute)
	if err != nil {
		return nil, err
	}
	p.plugin = plugin
	return plugin.Schema(ctx)
}

// Close stops the provider.
func (p *Provider) Close() {
	if p.plugin != nil {
		p.plugin.Close()
	}
	_ = os.RemoveAll(p.home)
}

// Validate returns what the provider refuses in a configuration. After an error that is tfplugin.Crashed, it can go on.
func (p *Provider) Validate(ctx context.Context, key record.Key, root *record.Field, config cty.Value) (tfplugin.Diagnostics, error) {
	p.mutex.Lock()
	plugin := p.plugin
	p.mutex.Unlock()
	diagnostics, err := plugin.Validate(ctx, key.Kind, key.Name, root.Type(), config)
	if tfplugin.Crashed(err) {
		if err := p.replace(ctx, plugin); err != nil {
			return nil, err
		}
	}
	return diagnostics, err
}

// replace starts the provider again, unless another call that the crash ended has done so.
func (p *Provider) replace(ctx context.Context, crashed *tfplugin.Plugin) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.plugin != crashed {
		return nil
	}
	crashed.Close()
	_, err := p.start(ctx)
	return err
}

// inFlight is how many types are asked about at once. One at a time, most of the time goes on waiting for the other process.
const inFlight = 32

// Entries returns the provider's schema with all that its validation reveals.
func (p *Provider) Entries(ctx context.Context) (map[record.Key]*record.Field, error) {
	entries := record.Convert(p.Schema)
	var disturbed sync.Map
	var group errgroup.Group
	group.SetLimit(inFlight)
	for key, root := range entries {
		if key.Kind == record.Function {
			continue
		}
		group.Go(func() error {
			err := p.learn(ctx, key, root, false)
			if tfplugin.Crashed(err) {
				disturbed.Store(key, true)
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	// A crash ends every call in flight, so those types are asked about again, one at a time.
	fresh := sync.OnceValue(func() map[record.Key]*record.Field { return record.Convert(p.Schema) })
	for stored := range disturbed.Range {
		key := stored.(record.Key)
		entries[key] = fresh()[key]
		err := p.learn(ctx, key, entries[key], true)
		if tfplugin.Crashed(err) {
			log.Print(err)
		} else if err != nil {
			return nil, err
		}
	}
	return entries, nil
}
