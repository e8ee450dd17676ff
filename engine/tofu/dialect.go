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
	if f.hasIn(root.Dir, lockFile) {
		text, _ := f.tree.Text(path.Join(root.Dir, lockFile))
		if strings.Contains(string(text), "registry.opentofu.org/") {
			return openTofu
		}
		if strings.Contains(string(text), "registry.terraform.io/") {
			return terraform
		}
	}
	for dir := range source.Upwards(root.Dir) {
		switch {
		case f.hasIn(dir, ".opentofu-version"):
			return openTofu
		case f.hasIn(dir, ".terraform-version"), dir == "." && root.Backend != nil && root.Backend.Type == "cloud":
			return terraform
		}
	}
	return ""
}

// hasIn spares the cleaning of a path, since it is asked several times for each root.
func (f *frontend) hasIn(dir, file string) bool {
	return f.tree.Has(strings.TrimPrefix(dir+"/"+file, "./"))
}
