package tofu

import (
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

const lockFile = ".terraform.lock.hcl"

// pins reads the providers' versions from the lock file, and has them by source too. A file that does not parse pins nothing.
func (f *frontend) pins(dir string) (pins []model.Pin, locked map[string]string) {
	name := path.Join(dir, lockFile)
	if !f.tree.Has(name) {
		return nil, nil
	}
	body, problem := f.loader.Body(name)
	if problem != nil {
		return nil, nil
	}
	locked = map[string]string{}
	for _, block := range body.Blocks {
		version := block.Body.Attributes["version"]
		if block.Type != "provider" || len(block.Labels) != 1 || version == nil {
			continue
		}
		locked[provider.ShortSource(block.Labels[0])] = config.Constant(version.Expr)
		short := path.Base(block.Labels[0])
		pins = append(pins, model.Pin{
			Name: "provider " + short, Version: config.Constant(version.Expr),
			Provider: strings.TrimSuffix(short, "-beta"), Location: f.loader.Locate(version.Expr.Range()),
		})
	}
	return pins, locked
}
