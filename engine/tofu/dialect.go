package tofu

import (
	"cmp"
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// The dialects, which are a project's Language.
const (
	openTofu  = "opentofu"
	terraform = "terraform"
)

// dialect is OpenTofu unless something says Terraform, and nothing is OpenTofu's alone.
func (f *frontend) dialect(root *config.Module, tofuFeatures bool) string {
	return cmp.Or(f.evidentDialect(root, tofuFeatures), openTofu)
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
	for dir := root.Dir; ; dir = path.Dir(dir) {
		switch {
		case f.tree.Has(path.Join(dir, ".opentofu-version")):
			return openTofu
		case f.tree.Has(path.Join(dir, ".terraform-version")), dir == "." && root.Backend != nil && root.Backend.Type == "cloud":
			return terraform
		case dir == ".":
			return ""
		}
	}
}
