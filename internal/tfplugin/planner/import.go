package planner

import (
	"context"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin"
)

// importWait is far more than a parser needs. Some providers ask the cloud again and again for minutes.
const importWait = 4 * time.Second

// Import returns the state that the provider's parser makes of an import id.
func (p *Provider) Import(ctx context.Context, resourceType, id string) (cty.Value, error) {
	if err := p.prepare(ctx); err != nil {
		return cty.NilVal, err
	}
	ctx, cancel := context.WithTimeout(ctx, importWait)
	defer cancel()
	state, err := p.plugin.Import(ctx, resourceType, TypeOf(p.Schema.ResourceSchemas[resourceType].Block), id)
	if tfplugin.TimedOut(err) {
		return state, ErrHung
	}
	return state, p.failed(err)
}

// Identities returns the provider's identity schemas, by resource type.
func (p *Provider) Identities(ctx context.Context) (map[string]tfplugin.Identity, error) {
	if err := p.prepare(ctx); err != nil {
		return nil, err
	}
	return p.plugin.Identities(ctx)
}
