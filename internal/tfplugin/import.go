package tfplugin

import (
	"context"
	"errors"

	"github.com/zclconf/go-cty/cty"
)

// Import returns the state that the provider makes of an import id, before it reads the object.
func (p *Plugin) Import(ctx context.Context, name string, of cty.Type, id string) (cty.Value, error) {
	const imported, state = 1, 2
	reply, diagnostics, err := p.call(ctx, method{"ImportResourceState", "ImportResourceState", 2}, encode([]byte(name), []byte(id)))
	if err != nil {
		return cty.NilVal, err
	}
	if err := diagnostics.first(); err != nil {
		return cty.NilVal, err
	}
	if len(reply[imported]) == 0 {
		return cty.NilVal, errors.New("it imported nothing")
	}
	return decodeValue(parse(reply.first(imported)).first(state), of)
}

// An Identity names the attributes that tell one object of a type from all others.
type Identity struct{ Required, Optional []string }

// Identities returns the identity schema of each resource type that has one.
func (p *Plugin) Identities(ctx context.Context) (map[string]Identity, error) {
	const schemas, attributes, name, required = 1, 2, 1, 3
	reply, diagnostics, err := p.call(ctx, method{"GetResourceIdentitySchemas", "GetResourceIdentitySchemas", 2}, nil)
	if err != nil {
		return nil, err
	}
	return decodeMap(reply[schemas], func(schema message) (identity Identity) {
		for _, raw := range schema[attributes] {
			if attribute := parse(raw); attribute.flag(required) {
				identity.Required = append(identity.Required, attribute.text(name))
			} else {
				identity.Optional = append(identity.Optional, attribute.text(name))
			}
		}
		return identity
	}), diagnostics.first()
}
