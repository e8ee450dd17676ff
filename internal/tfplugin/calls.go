package tfplugin

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"
)

// A Diagnostic is an error that a provider reports. Its text may quote the values that it was given.
type Diagnostic struct {
	Summary, Detail string
	// Path has the names that lead to the field. Providers often end it at a set, or leave it out.
	Path []string
}

func (d Diagnostic) String() string { return strings.TrimSpace(d.Summary + " " + d.Detail) }

// Diagnostics are the errors of one call.
type Diagnostics []Diagnostic

func (d Diagnostics) first() error {
	if len(d) == 0 {
		return nil
	}
	return errors.New(d[0].String())
}

var validations = map[string]method{
	"provider":  {"PrepareProviderConfig", "ValidateProviderConfig", 2},
	"resource":  {"ValidateResourceTypeConfig", "ValidateResourceConfig", 1},
	"data":      {"ValidateDataSourceConfig", "ValidateDataResourceConfig", 1},
	"ephemeral": {"ValidateEphemeralResourceConfig", "ValidateEphemeralResourceConfig", 1},
}

// Validate returns what the provider refuses in a block, whose schema implies the given type. The
// kind is the block's keyword: "resource", "data", "ephemeral", or "provider", which has no name.
func (p *Plugin) Validate(ctx context.Context, kind, name string, of cty.Type, config cty.Value) (Diagnostics, error) {
	m, known := validations[kind]
	if !known {
		return nil, fmt.Errorf("a provider validates no %s block", kind)
	}
	packed, err := msgpack.Marshal(config, of)
	if err != nil {
		return nil, err
	}
	fields := [][]byte{[]byte(name), encode(packed)}
	switch kind {
	case "provider":
		fields = fields[1:]
	case "resource":
		const writeOnlyAllowed = 2
		capabilities := protowire.AppendTag(nil, writeOnlyAllowed, protowire.VarintType)
		fields = append(fields, protowire.AppendVarint(capabilities, 1))
	}
	_, diagnostics, err := p.call(ctx, m, encode(fields...))
	return diagnostics, err
}

// Configure gives the provider its own block, which it needs before it plans.
func (p *Plugin) Configure(ctx context.Context, of cty.Type, config cty.Value) error {
	const clientVersion = "1.11.0"
	request, err := encodeValues(clientVersion, of, config)
	if err != nil {
		return err
	}
	_, diagnostics, err := p.call(ctx, method{"Configure", "ConfigureProvider", 1}, request)
	if err != nil {
		return err
	}
	return diagnostics.first()
}

// A Plan is the provider's answer to one change.
type Plan struct {
	State cty.Value
	// Replaces are the fields that force a replacement, each as the names that lead to it.
	Replaces [][]string
	// Legacy is set by providers built with SDKv2.
	Legacy bool
}

// Plan asks what a change to a resource would do. The prior state is null for a new resource.
func (p *Plugin) Plan(ctx context.Context, name string, of cty.Type, prior, proposed, config cty.Value) (Plan, error) {
	const plannedState, requiresReplace, legacyTypeSystem = 1, 2, 5
	request, err := encodeValues(name, of, prior, proposed, config)
	if err != nil {
		return Plan{}, err
	}
	reply, diagnostics, err := p.call(ctx, method{"PlanResourceChange", "PlanResourceChange", 4}, request)
	if err != nil {
		return Plan{}, err
	}
	if err := diagnostics.first(); err != nil {
		return Plan{}, err
	}
	plan := Plan{Legacy: reply.flag(legacyTypeSystem)}
	for _, path := range reply[requiresReplace] {
		plan.Replaces = append(plan.Replaces, decodePath(path))
	}
	plan.State, err = decodeValue(reply.first(plannedState), of)
	return plan, err
}
