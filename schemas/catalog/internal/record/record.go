// Package record is the format of the catalog's generated files: a line per type, with its
// OpenTofu name, its Pulumi token and its facts as JSON, separated by tabs.
package record

import "strings"

// DataPrefix sets a data source apart from the resource of the same name.
const DataPrefix = "data."

// Facts are what a provider publishes or answers about one type. Fields are spelt as in OpenTofu,
// or as in Pulumi for a type that only Pulumi has.
type Facts struct {
	Secrets       []string `json:"secrets,omitempty"`
	SecretOutputs []string `json:"secret_outputs,omitempty"`
	WriteOnly     []string `json:"write_only,omitempty"`

	Replacement

	// Wraps is the type that holds the facts of a second token for it, such as a deprecated one.
	Wraps string `json:"wraps,omitempty"`
	// PulumiKeys gives the last key of each field that Pulumi does not spell as Camel does:
	// "" for a field that Pulumi lacks.
	PulumiKeys map[string]string `json:"pulumi_keys,omitempty"`
	// PulumiOnly are the fields that OpenTofu lacks, with their last key in Pulumi's spelling.
	PulumiOnly []string `json:"pulumi_only,omitempty"`
	// PulumiSecrets are the properties that the SDK marks by itself.
	PulumiSecrets []string `json:"pulumi_secrets,omitempty"`
	// PulumiRequired are the inputs that the SDK insists on, and so does not auto-name.
	PulumiRequired []string `json:"pulumi_required,omitempty"`
	// Outputs holds Pulumi's output names, separated by spaces, under their type.
	Outputs map[string]string `json:"outputs,omitempty"`
}

// Replacement is what a provider answers when it plans changes to a type.
type Replacement struct {
	// Probed says that the provider planned the type at all.
	Probed      bool           `json:"probed,omitempty"`
	ForceNew    []string       `json:"force_new,omitempty"`
	MayForceNew []string       `json:"may_force_new,omitempty"`
	Defaults    map[string]any `json:"defaults,omitempty"`
	Computed    []string       `json:"computed,omitempty"`
	// Legacy says that the type is built on Terraform's SDKv2.
	Legacy bool `json:"legacy,omitempty"`
}

// Camel spells a key in snake case as Pulumi and Crossplane usually do.
func Camel(key string) string {
	words := strings.Split(key, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// Split returns the three columns of a line.
func Split(line string) (opentofu, pulumi, facts string) {
	opentofu, rest, _ := strings.Cut(line, "\t")
	pulumi, facts, _ = strings.Cut(rest, "\t")
	return opentofu, pulumi, facts
}
