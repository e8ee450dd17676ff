// Package catalog knows what no configuration says about a resource type: which field is its
// physical name, which changes replace it, where its secrets are, and what other tools call it.
package catalog

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

// Scope is where a physical name must be unique.
type Scope string

// The scopes.
const (
	Global Scope = "global"
	// Account is an AWS account, a Google project, an Azure subscription or a Kubernetes cluster.
	Account Scope = "account"
	// Region is one region of an Account.
	Region Scope = "region"
)

// An Entry describes one type. Its field paths are spelt as the tool that was asked about spells
// them, from the root of Resource.Inputs, with no list indexes. It is shared and must not be changed.
type Entry struct {
	// ID is the same for the type's counterparts in all tools: the OpenTofu type where there is one.
	ID string `json:"id"`
	// Curated says that the name and HoldsData are known, as well as all that Probed says.
	Curated bool `json:"curated"`
	// Probed says that a field in neither ForceNew nor MayForceNew changes in place. Without it,
	// the fields that are listed still hold.
	Probed bool `json:"-"`

	// NameField holds the physical name. It is empty for a type with no name that must be unique.
	NameField string `json:"name_field"`
	// NameFallback holds the physical name when NameField is not set, as metadata.name does for
	// an external name.
	NameFallback string `json:"name_fallback"`
	// PrefixField asks the provider to complete the name.
	PrefixField string `json:"prefix_field"`
	NameScope   Scope  `json:"name_scope"`
	// ScopeFields narrow NameScope further, as a security group's VPC does.
	ScopeFields []string `json:"scope_fields"`
	// AutoNamed says that the tool or provider chooses a name when none is set.
	AutoNamed bool `json:"auto_named"`
	// IDIsName says that the physical name is also the id to import by.
	IDIsName bool `json:"id_is_name"`
	// ExternalNameIsID says that a managed resource's external name is the id in OpenTofu's state.
	ExternalNameIsID bool `json:"-"`

	// ForceNew are the fields that cannot change in place, with all that lies under them.
	ForceNew []string `json:"force_new"`
	// MayForceNew are the fields for which that depends on the values, or could not be found out.
	MayForceNew []string `json:"may_force_new"`
	// Defaults are the values that force-new and top-level fields take when they are not set.
	Defaults map[string]any `json:"-"`
	// Computed are those fields that the provider instead fills in, and keeps, when they are not set.
	Computed []string `json:"-"`
	// Volatile are the computed attributes that an update in place changes, such as a version.
	Volatile []string `json:"-"`
	// DeletesFirst says that the Pulumi provider deletes first when the name was set by hand.
	DeletesFirst bool  `json:"deletes_first"`
	HoldsData    bool  `json:"holds_data"`
	Class        Class `json:"class"`
	// Legacy says that the type is built on Terraform's SDKv2.
	Legacy bool `json:"-"`

	// Secrets are the inputs and outputs that the provider marks as secret.
	Secrets []string `json:"secrets"`
	// Containers are those of Secrets that often hold plain data too, such as an SSM parameter's
	// value. That a value lands in one is no evidence that it is a secret.
	Containers []string `json:"containers"`
	// SecretOutputs are those of Secrets that the provider generates, so that the state always holds them.
	SecretOutputs []string `json:"secret_outputs"`
	// WriteOnly are the inputs that never reach the state.
	WriteOnly []string `json:"write_only"`

	spelling    spelling
	equivalence record.Equivalence
	conditions  map[string][]condition
	refusals    map[string][]condition
	byPresence  []string
	filledIn    map[string]string
}

// Name returns the physical name in a resource's inputs, or "" when it is not set or not known.
func (e *Entry) Name(values model.Values) string {
	for _, field := range []string{e.NameField, e.NameFallback} {
		if field == "" {
			continue
		}
		path := model.ParsePath(field)
		if value, _ := Find(values.Inputs, path).(string); value != "" {
			return value
		}
		if slices.ContainsFunc(values.Unknown, func(u model.Unknown) bool { return path.HasPrefix(u.Path.Keys()) }) {
			break
		}
	}
	return ""
}

// Find returns the value of a field of the catalog, looking through blocks that occur once.
func Find(value any, field model.Path) any {
	for _, key := range field {
		if list, ok := value.([]any); ok && len(list) == 1 {
			value = list[0]
		}
		value, _ = model.Path{key}.In(value)
	}
	return value
}

// Covers reports whether a path is one of the fields, or lies under one.
func Covers(fields []string, path model.Path) bool {
	keys := path.Keys()
	return slices.ContainsFunc(fields, func(field string) bool { return keys.HasPrefix(model.ParsePath(field)) })
}
