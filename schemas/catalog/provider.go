package catalog

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

// builtIn is the provider that is part of OpenTofu.
const builtIn = "terraform"

// A provider is one family of types, with its short name in each tool.
type provider struct {
	opentofu, pulumi, crossplane string
	// tables is nil for a provider of which the catalog knows only that it exists.
	tables func() *tables
}

var providers = sync.OnceValue(func() []provider {
	described := []provider{
		{opentofu: "aws", pulumi: "aws", crossplane: "aws"},
		{opentofu: "google", pulumi: "gcp", crossplane: "gcp"},
		{opentofu: "azurerm", pulumi: "azure", crossplane: "azure"},
		{opentofu: "kubernetes", pulumi: "kubernetes", crossplane: "kubernetes"},
		{opentofu: "random", pulumi: "random"},
		{opentofu: "tls", pulumi: "tls"},
		{opentofu: "azuread", pulumi: "azuread", crossplane: "azuread"},
		{opentofu: "helm", pulumi: "kubernetes", crossplane: "helm"},
		{opentofu: "vault", pulumi: "vault", crossplane: "vault"},
		{opentofu: "archive"},
		{opentofu: "cloudinit"},
		{opentofu: "dns"},
		{opentofu: "local"},
		{opentofu: "null"},
		{opentofu: "time"},
		{opentofu: builtIn},
		{pulumi: "azure-native"},
		{pulumi: "aws-native"},
	}
	for i, p := range described {
		described[i].tables = sync.OnceValue(func() *tables { return load(p.file()) })
	}
	return slices.Concat(described, []provider{
		{opentofu: "google-beta", pulumi: "gcp", crossplane: "gcp"},
		{opentofu: "azapi", pulumi: "azure-native", crossplane: "azapi"},
		{opentofu: "awscc", pulumi: "aws-native"},
		{opentofu: "alicloud", pulumi: "alicloud", crossplane: "alibabacloud"},
		{opentofu: "cloudflare", pulumi: "cloudflare"},
		{opentofu: "datadog", pulumi: "datadog", crossplane: "datadog"},
		{opentofu: "digitalocean", pulumi: "digitalocean", crossplane: "digitalocean"},
		{opentofu: "docker", pulumi: "docker"},
		{opentofu: "github", pulumi: "github", crossplane: "github"},
		{opentofu: "gitlab", pulumi: "gitlab", crossplane: "gitlab"},
		{opentofu: "grafana", pulumi: "grafana", crossplane: "grafana"},
		{opentofu: "kafka", pulumi: "kafka", crossplane: "kafka"},
		{opentofu: "keycloak", pulumi: "keycloak", crossplane: "keycloak"},
		{opentofu: "mongodbatlas", pulumi: "mongodbatlas", crossplane: "mongodbatlas"},
		{opentofu: "oci", pulumi: "oci", crossplane: "oci"},
		{opentofu: "openstack", pulumi: "openstack", crossplane: "openstack"},
		{opentofu: "postgresql", pulumi: "postgresql", crossplane: "sql"},
	})
})

func (p provider) name(tool model.Tool) string {
	switch tool {
	case model.OpenTofu:
		return p.opentofu
	case model.Pulumi:
		return p.pulumi
	case model.Crossplane:
		return p.crossplane
	}
	return ""
}

// file names the provider's data files.
func (p provider) file() string { return cmp.Or(p.opentofu, p.pulumi) }

// HasProvider reports whether a tool is known to have a provider, by its short name in any tool.
func HasProvider(tool model.Tool, name string) bool {
	return name != "" && slices.ContainsFunc(providers(), func(p provider) bool {
		return p.name(tool) != "" && (name == p.opentofu || name == p.pulumi || name == p.crossplane)
	})
}

// findType returns what is known of a type that a provider's tables hold, or nil.
func findType(tool model.Tool, name string) *resourceType {
	short, key := splitType(tool, name)
	for _, p := range providers() {
		if p.tables != nil && short != "" && p.name(tool) == short {
			return p.tables().find(p, key)
		}
	}
	return nil
}

// splitType returns the short name of a type's provider, and the type's key in its tables.
func splitType(tool model.Tool, name string) (short, key string) {
	switch tool {
	case model.OpenTofu:
		short, _, _ = strings.Cut(strings.TrimPrefix(name, record.DataPrefix), "_")
	case model.Pulumi:
		short, _, _ = strings.Cut(name, ":")
	case model.Crossplane:
		// Kind.service.provider.upbound.io, with an "m" before "upbound" if it is namespaced.
		rest, ok := strings.CutSuffix(name, ".upbound.io")
		rest = strings.TrimSuffix(rest, ".m")
		if dot := strings.LastIndex(rest, "."); ok && dot > 0 {
			return rest[dot+1:], rest[:dot]
		}
	}
	return short, name
}
