package migration

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A Change is one way in which the new tool treats some of the resources differently.
type Change struct {
	Topic string `json:"topic"`
	Text  string `json:"text"`
	// Resources is empty for a change that concerns the project as a whole.
	Resources []string `json:"resources"`
}

// A behaviour is a Change with the test for the resources that it concerns, nil for the whole project.
type behaviour struct {
	topic    string
	concerns func(*member) bool
	text     string
}

func (p *Plan) changes() []Change {
	changes := []Change{}
	for _, b := range p.behaviours() {
		change := Change{Topic: b.topic, Text: b.text, Resources: []string{}}
		for _, mapping := range p.Resources {
			if b.concerns != nil && mapping.Type != "" && b.concerns(mapping.member) {
				change.Resources = append(change.Resources, mapping.From)
			}
		}
		if b.concerns == nil || len(change.Resources) > 0 {
			changes = append(changes, change)
		}
	}
	return changes
}

func (p *Plan) behaviours() []behaviour {
	switch {
	case p.KeepHCL:
		return toPulumiHCL()
	case p.To == model.Pulumi:
		return append(toPulumi(), p.otherProviders())
	case p.To == model.Crossplane:
		return append(toCrossplane(), p.otherProviders())
	}
	return append(toOpenTofu(), p.otherProviders())
}

// otherProviders concerns the resources outside the account and region that most of their provider's are in.
func (p *Plan) otherProviders() behaviour {
	counts := map[model.Provider]int{}
	usual := map[string]model.Provider{}
	for _, mapping := range p.Resources {
		provider := mapping.member.Provider
		counts[provider]++
		if counts[provider] > counts[usual[provider.Name]] {
			usual[provider.Name] = provider
		}
	}
	return behaviour{"provider configuration", func(m *member) bool { return m.Provider != usual[m.Provider.Name] },
		"These are in another account or region than the rest. The generated files use the default provider, so give each its own."}
}

func toPulumi() []behaviour {
	return []behaviour{
		{"replacement order", func(m *member) bool { return !m.Lifecycle.CreateFirst && named(m) && !pulumiEntry(m).DeletesFirst },
			"OpenTofu deletes first and Pulumi creates first, so a replacement collides with the fixed name. Set deleteBeforeReplace."},
		{"replacement order", func(m *member) bool { return !m.Lifecycle.CreateFirst && !named(m) },
			"OpenTofu deletes first and Pulumi creates first, so the old and the new object exist together during a replacement."},
		{"replacement order", func(m *member) bool { return m.Lifecycle.CreateFirst },
			"pulumi convert only warns of create_before_destroy. Creating first is Pulumi's default, but a provider may delete first when the name is set by hand."},
		{"auto-naming", func(m *member) bool { return pulumiEntry(m).AutoNamed && named(m) },
			"Keep the name in the program: without it Pulumi generates one, which replaces the object."},
		{"auto-naming", func(m *member) bool { return pulumiEntry(m).AutoNamed && !named(m) && !m.sets(m.entry.PrefixField) },
			"The provider chose the name, and Pulumi would choose another. Write the present name into the program."},
		{"protection", protected, "pulumi convert drops prevent_destroy. Set protect: true."},
		{"ignored changes", ignoring, "Carry ignore_changes over as ignoreChanges, in Pulumi's spelling of each field."},
		{"secrets", secretive, "Pulumi encrypts only what is marked secret, and never an id. Read each sensitive variable with requireSecret."},
		{"preview", nil, "pulumi preview runs the program and does not read the cloud unless it is given --refresh."},
		{"provider configuration", nil, "Provider blocks become stack configuration, and aliased ones explicit providers. The stack's backend replaces the backend block."},
	}
}

func toPulumiHCL() []behaviour {
	return []behaviour{
		{"replacement order", func(m *member) bool { return !m.Lifecycle.CreateFirst },
			"These are still deleted first when they are replaced, unlike the resources of other Pulumi programs."},
		{"protection", protected, "prevent_destroy stays in the HCL. Check that the import keeps these protected."},
		{"secrets", secretive, "Pulumi encrypts only what is marked secret, and never an id. An encryption block has no effect."},
		{"preview", nil, "pulumi preview does not read the cloud unless it is given --refresh."},
		{"provider configuration", nil, "Provider blocks stay. A backend block is ignored, since the stack has a backend of its own, and a cloud block is an error."},
	}
}

func toCrossplane() []behaviour {
	return []behaviour{
		{"replacement order", func(m *member) bool { return len(m.entry.ForceNew) > 0 },
			"Crossplane never replaces. The provider refuses a change to an immutable field, and the resource stays out of sync."},
		{"auto-naming", func(m *member) bool { return m.sets(m.entry.PrefixField) },
			"There is no name prefix. Keep the present name, or the external name."},
		{"protection", func(m *member) bool { return protected(m) || m.entry.HoldsData },
			"Deleting the managed resource deletes the object, with no plan to stop it. Leave Delete out of managementPolicies."},
		{"ignored changes", ignoring, "Drift is reverted within minutes. Move each ignored field to initProvider, and leave LateInitialize out of managementPolicies."},
		{"secrets", secretive, "Secret inputs become references to Kubernetes Secrets, and secret outputs become connection details."},
		{"preview", nil, "There is no plan to approve: what is merged is applied."},
		{"provider configuration", nil, "Credentials move to a ProviderConfig in the cluster, and each managed resource names its own region."},
	}
}

func toOpenTofu() []behaviour {
	return []behaviour{
		{"replacement order", func(m *member) bool { return m.Lifecycle.CreateFirst && (!named(m) || !m.entry.DeletesFirst) },
			"Pulumi creates first and OpenTofu deletes first, so a replacement becomes an outage. Set create_before_destroy where the name is not fixed."},
		{"auto-naming", func(m *member) bool { return m.entry.AutoNamed && !named(m) },
			"Pulumi chose the name. Write it into the HCL as it is, with its suffix."},
		{"protection", protected, "protect becomes prevent_destroy, which protects only while its block is in the configuration."},
		{"ignored changes", ignoring, "Carry ignoreChanges over as ignore_changes, in OpenTofu's spelling of each field."},
		{"secrets", secretive, "sensitive hides a value and does not encrypt it. Add an encryption block (OpenTofu 1.7) before the import."},
		{"preview", nil, "tofu plan reads the cloud each time, so it shows drift that pulumi preview did not."},
		{"provider configuration", nil, "Stack configuration becomes provider blocks and tfvars. The new root needs a backend that locks."},
	}
}

func named(m *member) bool     { return m.sets(m.entry.NameField) }
func protected(m *member) bool { return m.Lifecycle.Protect }
func ignoring(m *member) bool  { return len(m.Lifecycle.IgnoreChanges) > 0 }

func secretive(m *member) bool {
	return len(m.entry.SecretOutputs) > 0 || slices.ContainsFunc(m.Secrets, func(s model.Secret) bool { return s.Marked })
}

// pulumiEntry is for a member that has a counterpart in Pulumi.
func pulumiEntry(m *member) *catalog.Entry {
	return catalog.Lookup(model.Pulumi, catalog.Counterpart(m.entry.ID, model.Pulumi))
}
