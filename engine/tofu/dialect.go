package tofu

import (
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/static"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// The dialects, which are a project's Language.
const (
	openTofu  = "opentofu"
	terraform = "terraform"
)

// dialect is OpenTofu unless something says Terraform, and nothing is OpenTofu's alone. The root module comes first.
func (f *frontend) dialect(modules []*config.Module) string {
	if evident := f.evidentDialect(modules[0], slices.ContainsFunc(modules, (*config.Module).UsesTofuFeatures)); evident != "" {
		return evident
	}
	var constraints []string
	for _, module := range modules {
		constraints = append(constraints, module.RequiredVersions...)
	}
	if slices.ContainsFunc(modules, (*config.Module).UsesTerraformFeatures) || static.OnlyTerraformMeets(constraints) {
		return terraform
	}
	return openTofu
}

// evidentDialect returns "" if nothing says which tool runs a root module.
func (f *frontend) evidentDialect(root *config.Module, tofuFeatures bool) string {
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
	for dir := range source.Upwards(root.Dir) {
		switch {
		case f.tree.Has(path.Join(dir, ".opentofu-version")):
			return openTofu
		case f.tree.Has(path.Join(dir, ".terraform-version")), dir == "." && root.Backend != nil && root.Backend.Type == "cloud":
			return terraform
		}
	}
	return ""
}
