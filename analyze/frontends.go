package analyze

import (
	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

var frontends = map[model.Tool]func(*source.Tree, engine.Options) engine.Frontend{
	// OpenTofu and Terraform.

	// Pulumi.

	// Crossplane.
}
