package tofu

import (
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

const lockFile = ".terraform.lock.hcl"

// pins reads the providers' versions from the lock file. One that does not parse pins nothing.
func (f *frontend) pins(dir string) []model.Pin {
	name := path.Join(dir, lockFile)
	if !f.tree.Has(name) {
		return nil
	}
	body, problem := f.loader.Body(name)
	if problem != nil {
		return nil
	}
	var pins []model.Pin
	for _, block := range body.Blocks {
		version := block.Body.Attributes["version"]
		if block.Type != "provider" || len(block.Labels) != 1 || version == nil {
			continue
		}
		provider := path.Base(block.Labels[0])
		pins = append(pins, model.Pin{
			Name: "provider " + provider, Version: config.Constant(version.Expr),
			Provider: strings.TrimSuffix(provider, "-beta"), Location: f.loader.Locate(version.Expr.Range()),
		})
	}
	return pins
}
