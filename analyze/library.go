package analyze

import (
	"context"

	"github.com/iac-advisor/iac-advisor/policies"
)

// Rules returns the built-in rules and those that the options and the configuration add.
func Rules(ctx context.Context, options Options) (*policies.Library, error) {
	r := &run{options: options}
	var err error
	if r.workspace, err = locate(options.Paths); err != nil {
		return nil, err
	}
	defer r.close()
	if r.settings, err = r.loadSettings(ctx); err != nil {
		return nil, err
	}
	return policies.Load(r.settings.policies...)
}
