// Package probe learns what no schema says, by asking the real provider to plan changes to a made-up
// state: which fields force a replacement, and what it takes for no change.
package probe

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin/planner"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// A Provider is a running provider, configured for a made-up account.
type Provider struct {
	*planner.Provider
	name string
	// recorded has the enums that its validation revealed.
	recorded *provider.Provider
}

// Start runs the binary of the provider with a short name, such as "aws".
func Start(ctx context.Context, name, binary string) (*Provider, error) {
	started, err := planner.Start(ctx, planner.Options{Name: name, Binary: binary, Timeout: time.Minute, Env: []string{"GOGC=400", "GOMAXPROCS=1"}})
	if err != nil {
		return nil, err
	}
	if name == "helm" {
		err = writeCharts(started.Home)
	}
	if err != nil {
		started.Close()
		return nil, err
	}
	return &Provider{Provider: started, name: name, recorded: provider.New().Select(provider.Requirement{Source: name})}, nil
}

// writeCharts gives helm_release the charts that it reads while it plans.
func writeCharts(home string) error {
	for name, version := range map[string]string{"one": "1.1.0", "two": "2.2.0"} {
		if err := os.Mkdir(filepath.Join(home, name), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(home, name, "Chart.yaml"), []byte("apiVersion: v2\nversion: "+version+"\nname: "+name), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (p *Provider) subject(resourceType string) *subject {
	block := p.Schema.ResourceSchemas[resourceType].Block
	recorded, _ := p.recorded.Type(provider.Resource, resourceType)
	return &subject{
		provider: p, name: resourceType, block: block, attributes: maps.Collect(Attributes(block)), base: base(resourceType),
		enums: func(path string) []string {
			field, _ := recorded.Field(strings.Split(path, ".")...)
			return field.Enum
		},
	}
}
