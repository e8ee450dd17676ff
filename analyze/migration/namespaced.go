package migration

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/shell"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// isManagedResource tells those from the other objects that a Composition may make.
func (m *member) isManagedResource() bool { return m.root() != nil }

// isNamespaced reports whether a managed resource is of one of Crossplane v2's groups.
func (m *member) isNamespaced() bool { return strings.Contains(m.Type, ".m.") }

func (m *member) isClusterScoped() bool { return m.isManagedResource() && !m.isNamespaced() }

// namespacedType returns the kind that takes a cluster-scoped one's place, or "" for a provider that has none.
func namespacedType(resourceType string) string {
	labels := strings.Split(resourceType, ".")
	if len(labels) < 4 {
		return ""
	}
	owner, domain := labels[len(labels)-3], strings.Join(labels[len(labels)-2:], ".")
	// These are the providers that came before Upjet's.
	if domain == "crossplane.io" && slices.Contains([]string{"aws", "azure", "gcp"}, owner) {
		return ""
	}
	return strings.TrimSuffix(resourceType, domain) + "m." + domain
}

func (p *Plan) namespacedMapping(m *member) *Mapping {
	mapping := &Mapping{From: m.Address, Type: namespacedType(m.Type), Name: m.Name, member: m}
	switch {
	case mapping.Type == "":
		mapping.Missing = "its provider has no namespaced kinds"
	case m.externalName() == "":
		mapping.Missing = "its external name is in the cluster"
	default:
		mapping.ID = m.externalName()
	}
	// A composed resource has no manifest of its own.
	if mapping.Importable() && m.Parent == "" {
		mapping.Manifest = p.namespacedManifest(m)
	}
	return mapping
}

func (p *Plan) namespacedManifest(m *member) *Manifest {
	inputs := model.Copy(m.Inputs, nil)
	spec, _ := inputs["spec"].(object)
	manifest := &Manifest{Version: "v1beta1", Spec: spec, Metadata: object{}}
	if strings.HasSuffix(m.Type, ".kubernetes.crossplane.io") {
		manifest.Version = "v1alpha1"
	}
	if labels, has := (model.Path{"metadata", "labels"}).In(inputs); has {
		manifest.Metadata["labels"] = labels
	}
	for _, path := range m.HiddenPaths() {
		if len(path) < 3 || path[1] == "annotations" {
			continue
		}
		parent, _ := path[:2].In(inputs)
		if fields, isObject := parent.(object); isObject && !slices.Contains(manifest.LeftOut, path[:3].String()) {
			delete(fields, fmt.Sprint(path[2]))
			manifest.LeftOut = append(manifest.LeftOut, path[:3].String())
		}
	}
	for _, key := range []string{"deletionPolicy", "managementPolicy", "publishConnectionDetailsTo", "providerRef"} {
		delete(spec, key)
	}
	spec["managementPolicies"] = []string{"Observe"}
	if config, has := spec["providerConfigRef"].(object); has {
		spec["providerConfigRef"] = object{"kind": "ClusterProviderConfig", "name": config["name"]}
	}
	if secret, has := spec["writeConnectionSecretToRef"].(object); has {
		delete(secret, "namespace")
	}
	for _, key := range []string{"forProvider", "initProvider"} {
		p.converterOf(m).modernize(spec[key])
	}
	return manifest
}

// modernize changes a block of a cluster-scoped kind, in place, into that of the namespaced one.
func (c upjetConverter) modernize(block any, keys ...string) {
	fields, _ := block.(object)
	for key, value := range fields {
		path := append(slices.Clip(keys), catalog.Snake(key))
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for _, item := range items {
			if reference, isObject := item.(object); isObject && strings.HasSuffix(key, "SecretRef") {
				delete(reference, "namespace")
			}
		}
		field, _ := c.schema.Field(path...)
		if len(field.Names) == 0 {
			continue
		}
		for _, item := range items {
			c.modernize(item, path...)
		}
		if len(items) == 1 && c.isObject(field) {
			fields[key] = items[0]
		}
	}
}

// v1Obstacles returns what a side must change before Crossplane v2 can run it.
func (s Side) v1Obstacles() []model.Obstacle {
	var obstacles []model.Obstacle
	for _, fact := range s.Graph.Facts {
		leftover, is := fact.Data.(*model.V1Leftover)
		if !is {
			continue
		}
		feature, fix := describeV1Feature(leftover.Feature)
		obstacles = append(obstacles, model.Obstacle{
			Topic: "removed feature", Subject: fact.Address + " " + leftover.Feature, Location: fact.Location, Blocks: true,
			Message: fmt.Sprintf("the %s %s needs %s, which Crossplane v2 does not have", leftover.Kind, leftover.Name, feature), Fix: fix,
		})
	}
	return obstacles
}

func describeV1Feature(name string) (feature, fix string) {
	switch name {
	case "mode", "resources", "patchSets":
		return "Resources mode", "convert it with crossplane beta convert pipeline-composition, of the 1.20 CLI"
	case "ControllerConfig", "controllerConfigRef":
		return "the ControllerConfig API", "use a DeploymentRuntimeConfig, which crossplane beta convert deployment-runtime of the 1.20 CLI writes"
	case "environment", "environmentConfigRefs":
		return "the built-in environment", "use a function-environment-configs step"
	case "claimNames", "connectionSecretKeys":
		return name + " in an XRD of v2", "remove the field"
	}
	return "external secret stores", "write a Kubernetes Secret, and export it with External Secrets Operator"
}

func (p *Plan) claims() []string {
	return p.Source.declared("xr", func(d *model.Declaration) bool { return d.Details["claim"] == true })
}

// legacyDefinitions returns the XRDs whose XRs are cluster-scoped as in v1.
func (p *Plan) legacyDefinitions() []string {
	return p.Source.declared("xrd", func(d *model.Declaration) bool {
		scope, _ := model.Path{"spec", "scope"}.In(d.Inputs)
		return scope == "LegacyCluster" || scope == nil && d.Inputs["apiVersion"] == "apiextensions.crossplane.io/v1"
	})
}

func (p *Plan) toNamespaced() []behaviour {
	behaviours := []behaviour{
		{topic: "upgrade", text: "Crossplane v2 still runs claims and cluster-scoped resources. You can upgrade first, and move each to a namespace later or never."},
		{topic: "packages", text: "There is no default registry, so each package's name must start with its host. kubectl get pkg -o wide shows them."},
		{topic: "groups",
			text: "A namespaced kind is another object, in a group with .m. Its provider needs a release that has such kinds, and kubectl get mrds shows their versions. " +
				"A block that occurs once is an object there, and not a list."},
		{topic: "policies", concerns: func(m *member) bool { return m.Lifecycle.Retain && m.Mode == model.Managed },
			text: "A namespaced kind has no deletionPolicy. Leave Delete out of its managementPolicies, or deleting it deletes the object."},
		{topic: "external names", concerns: func(m *member) bool { return m.externalName() == "" },
			text: "Only the cluster knows these. Without the same crossplane.io/external-name, the new resource creates a second object."},
		{topic: "composed resources", concerns: func(m *member) bool { return m.Parent != "" },
			text: "These are in no file. The new Composition must give each its external name, such as from a field of the new XR."},
		{topic: "provider configuration",
			text: "The old ProviderConfig serves no namespaced resource. Make a ClusterProviderConfig of the same name in the .m. group, or a ProviderConfig in the namespace."},
		{topic: "secrets", concerns: func(m *member) bool { return m.sets("spec.writeConnectionSecretToRef") },
			text: "A namespaced resource reads and writes Secrets only in its own namespace, and cannot take over the one that the old resource owns."},
	}
	if definitions := p.legacyDefinitions(); len(definitions) > 0 {
		behaviours = append(behaviours, behaviour{topic: "definitions", subjects: definitions,
			text: "An XRD's scope and names cannot change. Write a second one with apiextensions.crossplane.io/v2, scope: Namespaced and another group or kind, " +
				"and a Composition of its own. Its XRs have no connection secret, so compose a Secret."})
	}
	if claims := p.claims(); len(claims) > 0 {
		behaviours = append(behaviours, behaviour{topic: "claims", subjects: claims,
			text: "Each becomes an XR in the claim's namespace, with compositionRef and the like under spec.crossplane. Deleting a claim deletes all that it composed, unless that is orphaned."})
	}
	return behaviours
}

func (p *Plan) namespacedSteps() []Step {
	healthy := []string{"kubectl get managed"}
	const allSynced = "every resource synced and ready"
	steps := []Step{{
		Title: "On Crossplane 1.20, change what v2 has removed.",
		Check: append([]string{p.migrateCheck()}, healthy...), Expect: "no findings, and " + allSynced,
	}, {
		Title: "Upgrade Crossplane one minor version at a time, and then each provider to a release with namespaced kinds. You may stop here.",
		Check: append([]string{"kubectl get pkg"}, healthy...), Expect: "every package healthy, and " + allSynced,
	}}
	if len(p.Resources) == 0 && len(p.legacyDefinitions()) == 0 {
		return steps
	}
	observe := Step{
		Title:    "Add each namespaced resource beside the old one, with the same external name and managementPolicies: [Observe].",
		Commands: []string{shell.Command("kubectl", "get", "managed", "-o", `custom-columns=KIND:.kind,NAME:.metadata.name,EXTERNAL:.metadata.annotations.crossplane\.io/external-name`)},
		Check:    []string{p.migrateCheck(), "kubectl get managed --all-namespaces"}, Expect: "every pair observed, and " + allSynced,
	}
	if slices.ContainsFunc(p.Resources, func(m *Mapping) bool { return m.Manifest != nil }) {
		observe.Commands = append(observe.Commands, shell.Command("kubectl", "apply", "-f", p.file(ObserveFile)))
	}
	return append(steps, observe, Step{
		Title: "Give each old resource deletionPolicy: Orphan, in its Composition if it has one, and take Delete out of any list of managementPolicies. Commit that, and apply it.",
		Check: []string{"kubectl get managed -o custom-columns=NAME:.metadata.name,POLICY:.spec.deletionPolicy"}, Expect: "Orphan on every old resource",
	}, Step{
		Title: "Delete the old resources and claims from the repository, and apply that only after the check.",
		Check: []string{p.migrateCheck("--base", "HEAD")}, Expect: "every pair released",
	}, Step{
		Title: "Let the new resources manage their objects: widen managementPolicies, and leave Delete out for what holds data.",
		Check: []string{"kubectl get managed --all-namespaces"}, Expect: allSynced + ", and no update in the cloud's audit log",
	})
}
