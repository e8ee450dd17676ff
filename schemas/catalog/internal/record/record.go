// Package record is the format of the catalog's generated files: a line per type, with its
// OpenTofu name, its Pulumi token and its facts as JSON, separated by tabs.
package record

import (
	"strings"
	"unicode/utf8"
)

// DataPrefix sets a data source apart from the resource of the same name.
const DataPrefix = "data."

// Facts are what a provider publishes or answers about one type. Fields are spelt as in OpenTofu,
// or as in Pulumi for a type that only Pulumi has.
type Facts struct {
	Secrets       []string `json:"secrets,omitempty"`
	SecretOutputs []string `json:"secret_outputs,omitempty"`
	WriteOnly     []string `json:"write_only,omitempty"`

	Replacement
	Equivalence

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
	Probed      bool     `json:"probed,omitempty"`
	ForceNew    []string `json:"force_new,omitempty"`
	MayForceNew []string `json:"may_force_new,omitempty"`
	// ByPresence are those of MayForceNew that change in place while they stay set.
	ByPresence []string       `json:"by_presence,omitempty"`
	Defaults   map[string]any `json:"defaults,omitempty"`
	Computed   []string       `json:"computed,omitempty"`
	// Legacy says that the type is built on Terraform's SDKv2.
	Legacy bool `json:"legacy,omitempty"`
}

// Equivalence is what a provider takes for no change to a type.
type Equivalence struct {
	// Compared says that the provider was asked. Depth is set if only fields of so many keys were probed.
	Compared bool `json:"compared,omitempty"`
	Depth    int  `json:"depth,omitempty"`
	// Ignores lists, under each spelling, the fields in which it is no change.
	Ignores map[Spelling][]string `json:"ignores,omitempty"`
	// Untested are the fields whose spellings could not be tried.
	Untested []string `json:"untested,omitempty"`
	// Suppressed are the fields in which the provider ignored a new value.
	Suppressed []string `json:"suppressed,omitempty"`
	// Unsteady are the fields whose replacement was not what Replacement says, with other values.
	Unsteady []string `json:"unsteady,omitempty"`
	// Kept and KeptBlocks stay as they are when they are removed.
	Kept       []string `json:"kept,omitempty"`
	KeptBlocks []string `json:"kept_blocks,omitempty"`
	// MoreDefaults add to those of Replacement, and correct them.
	MoreDefaults map[string]any `json:"more_defaults,omitempty"`
}

// A Spelling is a way to write the same value again.
type Spelling string

// The spellings.
const (
	// Case is eu for EU, and Spaces is West Europe for westeurope.
	Case   Spelling = "case"
	Spaces Spelling = "spaces"
	// Padding is white space at either end, and Dot the last dot of a domain name.
	Padding Spelling = "padding"
	Dot     Spelling = "dot"
	// Layout is the same JSON. Policy also allows a string for a list of one, and lists in any order.
	Layout Spelling = "layout"
	Policy Spelling = "policy"
	// ToName goes from an id to its last part, and FromName back.
	ToName   Spelling = "to_name"
	FromName Spelling = "from_name"
	// ToParts goes from projects/P/locations/L/keyRings/N to P/L/N, and FromParts back.
	ToParts   Spelling = "to_parts"
	FromParts Spelling = "from_parts"
	// Link is a URL for the id that it ends in, or that id for the URL.
	Link Spelling = "link"
)

// Camel spells a key in snake case as Pulumi and Crossplane usually do.
func Camel(key string) string {
	words := strings.Split(key, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			_, size := utf8.DecodeRuneInString(word)
			words[i] = strings.ToUpper(word[:size]) + word[size:]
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
