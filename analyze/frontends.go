package analyze

import (
	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/pulumi"
	"github.com/iac-advisor/iac-advisor/engine/tofu"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/render"
)

var frontends = map[model.Tool]func(*source.Tree, engine.Options) engine.Frontend{
	model.OpenTofu:   tofu.New,
	model.Pulumi:     pulumi.New,
	model.Crossplane: render.NewFrontend,
}
