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
	// subjects are what it concerns besides the resources that move.
	subjects []string
	text     string
}

func (p *Plan) changes() []Change {
	changes := []Change{}
	for _, b := range append(p.behaviours(), p.links()...) {
		change := Change{Topic: b.topic, Text: b.text, Resources: append([]string{}, b.subjects...)}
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
	switch p.Route {
	case ToPulumiHCL:
		return toPulumiHCL()
	case ToPulumi:
		return append(toPulumi(), p.otherProviders())
	case ToCrossplane:
		return append(toCrossplane(), p.otherProviders(), p.leftOut())
	case FromTerraform:
		return p.fromTerraform()
	case ToNamespaced:
		return append(p.toNamespaced(), p.leftOut())
	case ToRoot:
		return p.toRoot()
	case FromPulumi:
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
	return behaviour{topic: "provider configuration", concerns: func(m *member) bool { return m.Provider != usual[m.Provider.Name] },
		text: "These are in another account or region than the rest. The generated files use the default provider, so give each its own."}
}

func (p *Plan) leftOut() behaviour {
	b := behaviour{topic: "inputs left out", concerns: none,
		text: "Some inputs of these are secret or unknown, or belong to another kind. A comment in " + ObserveFile + " names them. Settle each before you widen the policies."}
	for _, mapping := range p.Resources {
		if mapping.Manifest != nil && len(mapping.Manifest.LeftOut) > 0 {
			b.subjects = append(b.subjects, mapping.From)
		}
	}
	return b
}

func toPulumi() []behaviour {
	return []behaviour{
		{topic: "replacement order", concerns: func(m *member) bool { return !m.Lifecycle.CreateFirst && named(m) && !pulumiEntry(m).DeletesFirst },
			text: "OpenTofu deletes first and Pulumi creates first, so a replacement collides with the fixed name. Set deleteBeforeReplace."},
		{topic: "replacement order", concerns: func(m *member) bool { return !m.Lifecycle.CreateFirst && !named(m) },
			text: "OpenTofu deletes first and Pulumi creates first, so the old and the new object exist together during a replacement."},
		{topic: "replacement order", concerns: func(m *member) bool { return m.Lifecycle.CreateFirst },
			text: "pulumi convert only warns of create_before_destroy. Creating first is Pulumi's default, but a provider may delete first when the name is set by hand."},
		{topic: "auto-naming", concerns: func(m *member) bool { return pulumiEntry(m).AutoNamed && named(m) },
			text: "Keep the name in the program: without it Pulumi generates one, which replaces the object."},
		{topic: "auto-naming", concerns: func(m *member) bool { return pulumiEntry(m).AutoNamed && !named(m) && !m.sets(m.entry.PrefixField) },
			text: "The provider chose the name, and Pulumi would choose another. Write the present name into the program."},
		{topic: "protection", concerns: protected, text: "pulumi convert drops prevent_destroy. Set protect: true."},
		{topic: "ignored changes", concerns: ignoring, text: "Carry ignore_changes over as ignoreChanges, in Pulumi's spelling of each field."},
		{topic: "secrets", concerns: secretive, text: "Pulumi encrypts only what is marked secret, and never an id. Read each sensitive variable with requireSecret."},
		{topic: "preview", text: "pulumi preview runs the program and does not read the cloud unless it is given --refresh."},
		{topic: "provider configuration", text: "Provider blocks become stack configuration, and aliased ones explicit providers. The stack's backend replaces the backend block."},
	}
}

func toPulumiHCL() []behaviour {
	return []behaviour{
		{topic: "replacement order", concerns: func(m *member) bool { return !m.Lifecycle.CreateFirst },
			text: "These are still deleted first when they are replaced, unlike the resources of other Pulumi programs."},
		{topic: "protection", concerns: protected, text: "prevent_destroy stays in the HCL. Check that the import keeps these protected."},
		{topic: "secrets", concerns: secretive, text: "Pulumi encrypts only what is marked secret, and never an id. An encryption block has no effect."},
		{topic: "preview", text: "pulumi preview does not read the cloud unless it is given --refresh."},
		{topic: "provider configuration", text: "Provider blocks stay. A backend block is ignored, since the stack has a backend of its own, and a cloud block is an error."},
	}
}

func toCrossplane() []behaviour {
	return []behaviour{
		{topic: "replacement order", concerns: func(m *member) bool { return len(m.entry.ForceNew) > 0 },
			text: "Crossplane never replaces. The provider refuses a change to an immutable field, and the resource stays out of sync."},
		{topic: "auto-naming", concerns: func(m *member) bool { return m.sets(m.entry.PrefixField) },
			text: "There is no name prefix. Keep the present name, or the external name."},
		{topic: "protection", concerns: func(m *member) bool { return protected(m) || m.entry.HoldsData },
			text: "Deleting the managed resource deletes the object, with no plan to stop it. Leave Delete out of managementPolicies."},
		{topic: "ignored changes", concerns: ignoring, text: "Drift is reverted within minutes. Move each ignored field to initProvider, and leave LateInitialize out of managementPolicies."},
		{topic: "secrets", concerns: secretive, text: "Secret inputs become references to Kubernetes Secrets, and secret outputs become connection details."},
		{topic: "preview", text: "There is no plan to approve: what is merged is applied."},
		{topic: "provider configuration", text: "Credentials move to a ProviderConfig in the cluster, and each managed resource names its own region."},
	}
}

func toOpenTofu() []behaviour {
	return []behaviour{
		{topic: "replacement order", concerns: func(m *member) bool { return m.Lifecycle.CreateFirst && (!named(m) || !m.entry.DeletesFirst) },
			text: "Pulumi creates first and OpenTofu deletes first, so a replacement becomes an outage. Set create_before_destroy where the name is not fixed."},
		{topic: "auto-naming", concerns: func(m *member) bool { return m.entry.AutoNamed && !named(m) },
			text: "Pulumi chose the name. Write it into the HCL as it is, with its suffix."},
		{topic: "protection", concerns: protected, text: "protect becomes prevent_destroy, which protects only while its block is in the configuration."},
		{topic: "ignored changes", concerns: ignoring, text: "Carry ignoreChanges over as ignore_changes, in OpenTofu's spelling of each field."},
		{topic: "secrets", concerns: secretive, text: "sensitive hides a value and does not encrypt it. Add an encryption block (OpenTofu 1.7) before the import."},
		{topic: "preview", text: "tofu plan reads the cloud each time, so it shows drift that pulumi preview did not."},
		{topic: "provider configuration", text: "Stack configuration becomes provider blocks and tfvars. The new root needs a backend that locks."},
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
