package analyze

import (
	"context"

	"github.com/iac-advisor/iac-advisor/policies"
)

// Rules returns the built-in rules and those that the options and the configuration add.
func Rules(ctx context.Context, options Options) (*policies.Library, error) {
	workspace, err := locate(options.Paths, false)
	if err != nil {
		return nil, err
	}
	defer workspace.close()
	c := &checker{options: options, workspace: workspace}
	settings, err := c.loadSettings(ctx)
	if err != nil {
		return nil, err
	}
	return policies.Load(settings.policies...)
}
