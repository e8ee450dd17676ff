package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/schemas/catalog/internal/record"
)

// ExternalNameField is the annotation in which Crossplane keeps what identifies a managed resource.
const ExternalNameField = "metadata.annotations[crossplane.io/external-name]"

const forProvider = "spec.forProvider."

// A resourceType is all that is known of a type, before it is spelt for one tool.
type resourceType struct {
	provider         provider
	opentofu, pulumi string
	record.Facts
	// curated is nil for a type of which only the published facts are known.
	curated *curation
	// upjet, which may be nil, has only the keys about Crossplane.
	upjet *curation
}

func (r *resourceType) id() string { return cmp.Or(r.opentofu, r.pulumi) }

func (r *resourceType) known() *curation { return cmp.Or(r.curated, r.upjet, &curation{}) }

func (r *resourceType) name(tool model.Tool) string {
	switch {
	case tool == model.OpenTofu:
		return r.opentofu
	case tool == model.Pulumi:
		return r.pulumi
	case r.known().Crossplane == "":
		return ""
	}
	return r.known().Crossplane + "." + r.provider.crossplane + ".m.upbound.io"
}

func (r *resourceType) entry(tool model.Tool) *Entry {
	classified, _ := classify(r.id())
	c := r.known().withName(classified)
	spell := func(fields ...[]string) []string { return r.spellAll(tool, slices.Concat(fields...)) }
	varying := slices.Concat(c.MayForceNew, r.conditional(), without(r.Unsteady, c.ForceNew))
	probed := r.Probed || r.provider.opentofu == builtIn
	entry := &Entry{
		ID:            strings.TrimPrefix(r.id(), record.DataPrefix),
		Curated:       r.curated != nil && probed,
		Probed:        probed,
		Legacy:        r.Legacy,
		NameField:     r.spell(tool, c.Name),
		PrefixField:   r.spell(tool, c.Prefix),
		NameScope:     c.Scope,
		ScopeFields:   spell(c.Within),
		AutoNamed:     c.Prefix != "" || slices.Contains(r.Computed, c.Name),
		IDIsName:      c.IDIsName,
		ForceNew:      spell(without(r.ForceNew, varying), c.ForceNew),
		MayForceNew:   spell(without(r.MayForceNew, c.ForceNew), varying),
		Defaults:      map[string]any{},
		Computed:      spell(r.Computed, r.Kept),
		Volatile:      spell(c.Volatile),
		HoldsData:     classified.class == Data,
		Class:         classified.class,
		Secrets:       spell(r.Secrets),
		Containers:    spell(r.containers(), c.Containers),
		SecretOutputs: spell(without(r.SecretOutputs, c.Containers)),
		WriteOnly:     spell(r.WriteOnly),
	}
	entry.spelling = r.spelling(tool)
	entry.equivalence = r.equivalence(tool)
	entry.conditions = r.spellConditions(tool, conditions(r.opentofu))
	entry.refusals = r.spellConditions(tool, refusals(r.opentofu))
	entry.byPresence = spell(without(r.ByPresence, varying))
	entry.filledIn = r.spellFilledIn(tool)
	for _, defaults := range []map[string]any{r.Defaults, r.MoreDefaults} {
		for field, value := range defaults {
			entry.Defaults[r.spell(tool, field)] = value
		}
	}
	switch tool {
	case model.Pulumi:
		r.adaptToPulumi(entry, c)
	case model.Crossplane:
		adaptToCrossplane(entry, c)
	}
	return entry
}

// containers returns the secret inputs that are not named as secrets. Providers also mark user
// names, scripts and free-form values.
func (r *resourceType) containers() []string {
	return slices.DeleteFunc(without(r.Secrets, r.SecretOutputs), func(field string) bool {
		return secret.Named(field[strings.LastIndex(field, ".")+1:])
	})
}

func (r *resourceType) adaptToPulumi(entry *Entry, c *curation) {
	entry.AutoNamed = entry.NameField != "" && !slices.Contains(r.PulumiRequired, entry.NameField)
	// The bridge deletes first when a name that it would have generated was set, but only for SDKv2 types.
	entry.DeletesFirst = c.DeletesFirst || r.Legacy && entry.AutoNamed
	// Pulumi keeps every input in its state, so a write-only one is a secret like any other.
	entry.Secrets, entry.WriteOnly = sorted(slices.Concat(entry.Secrets, r.PulumiSecrets)), nil
	if strings.HasPrefix(r.pulumi, "azure-native:") {
		// The provider takes a location from its config or the resource group, and compares it without case or spaces.
		entry.Computed = append(entry.Computed, "location")
		entry.equivalence.Ignores[record.Spaces] = []string{"location"}
	}
}

func adaptToCrossplane(entry *Entry, c *curation) {
	// A managed resource takes its secrets by reference, and gives them as connection details.
	entry.Secrets, entry.Containers, entry.SecretOutputs, entry.WriteOnly = nil, nil, nil, nil
	entry.PrefixField, entry.Volatile = "", nil
	entry.ExternalNameIsID = c.ExternalName == "id"
	entry.IDIsName = c.ExternalName == "name"
	if entry.IDIsName {
		entry.ForceNew = slices.DeleteFunc(entry.ForceNew, func(field string) bool { return field == entry.NameField })
		entry.NameField, entry.NameFallback, entry.AutoNamed = ExternalNameField, "metadata.name", false
	}
}

// spell returns a field's path in a tool.
func (r *resourceType) spell(tool model.Tool, field string) string {
	if field == "" || tool == model.OpenTofu || r.opentofu == "" {
		return field
	}
	keys := strings.Split(field, ".")
	spelt := make([]string, len(keys))
	for i, key := range keys {
		spelt[i] = record.Camel(key)
		if tool == model.Pulumi {
			spelt[i] = cmp.Or(r.PulumiKeys[strings.Join(keys[:i+1], ".")], spelt[i])
		}
	}
	if tool == model.Crossplane {
		return forProvider + strings.Join(spelt, ".")
	}
	return strings.Join(spelt, ".")
}

func (r *resourceType) spellAll(tool model.Tool, fields []string) []string {
	spelt := make([]string, len(fields))
	for i, field := range fields {
		spelt[i] = r.spell(tool, field)
	}
	return sorted(spelt)
}

func sorted(fields []string) []string {
	slices.Sort(fields)
	return slices.Compact(fields)
}

// without returns the fields that are none of the others, and lie under none.
func without(fields, others []string) []string {
	return slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return Covers(others, model.ParsePath(field)) })
}
