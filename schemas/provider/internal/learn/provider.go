// Package learn finds the enums, ranges and conflicts that no schema has, by giving a real provider
// wrong values to validate and reading its messages.
package learn

import (
	"context"
	"os"
	"os/exec"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin"
	"github.com/iac-advisor/iac-advisor/schemas/provider/internal/record"
)

// A Provider is a running provider that is started again when a value crashes it. It is never configured.
type Provider struct {
	Schema       *tfjson.ProviderSchema
	binary, home string
	plugin       *tfplugin.Plugin
}

// Start runs a provider's binary and reads its schema.
func Start(ctx context.Context, binary string) (*Provider, error) {
	home, err := os.MkdirTemp("", "provider")
	if err != nil {
		return nil, err
	}
	p := &Provider{binary: binary, home: home}
	if err := p.start(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Provider) start(ctx context.Context) error {
	command := exec.CommandContext(ctx, p.binary)
	command.Env = []string{
		"HOME=" + p.home, "TMPDIR=" + p.home, "AWS_EC2_METADATA_DISABLED=true", "GOGC=400", "GOMAXPROCS=1",
		// With it, azurerm asks the cloud for its locations.
		"ARM_PROVIDER_ENHANCED_VALIDATION=false",
	}
	var err error
	p.plugin, err = tfplugin.Start(command)
	if err != nil {
		return err
	}
	p.Schema, err = p.plugin.Schema(ctx)
	return err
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
	diagnostics, err := p.plugin.Validate(ctx, key.Kind, key.Name, root.Type(), config)
	if tfplugin.Crashed(err) {
		p.plugin.Close()
		if err := p.start(ctx); err != nil {
			return nil, err
		}
	}
	return diagnostics, err
}
