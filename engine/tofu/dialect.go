package tofu

import (
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/tofu/internal/config"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// The dialects, which are a project's Language.
const (
	openTofu  = "opentofu"
	terraform = "terraform"
)

const lockFile = ".terraform.lock.hcl"

// dialect is OpenTofu unless something says Terraform, and nothing is OpenTofu's alone.
func (f *frontend) dialect(root *config.Module, tofuFeatures bool) string {
	if tofuFeatures {
		return openTofu
	}
	if name := path.Join(root.Dir, lockFile); f.tree.Has(name) {
		text, _ := f.tree.Text(name)
		if strings.Contains(string(text), "registry.opentofu.org/") {
			return openTofu
		}
		if strings.Contains(string(text), "registry.terraform.io/") {
			return terraform
		}
	}
	for dir := root.Dir; ; dir = path.Dir(dir) {
		switch {
		case f.tree.Has(path.Join(dir, ".opentofu-version")):
			return openTofu
		case f.tree.Has(path.Join(dir, ".terraform-version")), dir == "." && root.Backend != nil && root.Backend.Type == "cloud":
			return terraform
		case dir == ".":
			return openTofu
		}
	}
}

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
