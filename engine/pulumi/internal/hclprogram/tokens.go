package hclprogram

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// nativePrefix starts the source of one of Pulumi's own providers. Any other is an OpenTofu provider, which Pulumi bridges.
const nativePrefix = "pulumi/"

const stashType = "pulumi:index:Stash"

var builtInTokens = map[string]string{
	"terraform_data": stashType, "pulumi_stack_reference": urn.StackReferenceType, "pulumi_stackreference": urn.StackReferenceType,
}

// Only a package's schema has its tokens. For a type that the catalog lacks, these lists tell their usual form.
var (
	packagesWithModules = []string{"aws", "gcp", "azure", "awsx", "command", "aws-native", "azure-native", "google-native"}
	unbridgedPackages   = []string{"awsx", "command", "aws-native", "azure-native", "google-native", "docker-build", "pulumiservice", "kubernetes"}
)

var kubernetesType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?)_(v\d+(?:(?:alpha|beta)\d+)?)_(.+)$`) })

// tokenOf returns the Pulumi type of a resource, from the source of its provider.
func tokenOf(source, resourceType string) string {
	if token := builtInTokens[resourceType]; token != "" {
		return token
	}
	name := path.Base(source)
	_, words, hasPrefix := strings.Cut(resourceType, "_")
	if !hasPrefix {
		words = resourceType
	}
	if !strings.HasPrefix(source, nativePrefix) {
		return bridgedToken(name, "index", words)
	}
	if match := kubernetesType().FindStringSubmatch(words); match != nil && name == "kubernetes" {
		return name + ":" + match[1] + "/" + match[2] + ":" + pascal(match[3])
	}
	// OpenTofu's name for the type comes first.
	if token := catalog.Counterpart(resourceType, model.Pulumi); urn.Package(token) == name {
		return token
	}
	if token := catalog.FindToken(name, words); token != "" {
		return token
	}
	module := "index"
	if first, rest, found := strings.Cut(words, "_"); found && slices.Contains(packagesWithModules, name) {
		module, words = first, rest
	}
	if slices.Contains(unbridgedPackages, name) || urn.IsKnownComponent(name+":") {
		return name + ":" + module + ":" + pascal(words)
	}
	return bridgedToken(name, module, words)
}

func bridgedToken(name, module, words string) string {
	return name + ":" + module + "/" + catalog.Camel(words) + ":" + pascal(words)
}

// counterpart returns OpenTofu's name for a type, which may be written as Pulumi has it.
func counterpart(source, resourceType string) string {
	if !strings.HasPrefix(source, nativePrefix) {
		return resourceType
	}
	if entry := catalog.Lookup(model.Pulumi, tokenOf(source, resourceType)); entry != nil {
		return entry.ID
	}
	return resourceType
}

// componentToken returns the type of a module's instances, which is named after the end of its source.
func componentToken(source string) string {
	location, _, _ := strings.Cut(source, "?")
	name := strings.TrimSuffix(path.Base(location), ".git")
	if parsed, err := tfaddr.ParseModuleSource(source); err == nil && parsed.Subdir == "" {
		name = parsed.Package.Name
	}
	return "components:index:" + pascal(strings.NewReplacer("-", "_", ".", "_", " ", "_").Replace(name))
}

func pascal(words string) string { return catalog.Camel("_" + words) }
