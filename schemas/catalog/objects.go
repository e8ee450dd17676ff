package catalog

import (
	"cmp"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An object is a kind of the Kubernetes API, which Pulumi and Crossplane both spell as the API does.
type object struct {
	// OpenTofu is the type of the kubernetes provider, which has a schema and an entry of its own.
	OpenTofu string `yaml:"opentofu"`
	Version  string `yaml:"version"`
	// Cluster marks a kind that has no namespace.
	Cluster     bool           `yaml:"cluster"`
	HoldsData   bool           `yaml:"holds_data"`
	Immutable   []string       `yaml:"immutable"`
	MayForceNew []string       `yaml:"may_force_new"`
	Defaults    map[string]any `yaml:"defaults"`
	Computed    []string       `yaml:"computed"`
	Secrets     []string       `yaml:"secrets"`
	// PulumiReplaces are the fields that the API can update, and for which Pulumi replaces all the same.
	PulumiReplaces []string `yaml:"pulumi_replaces"`
}

// objects are keyed by Kind.group, or by Kind alone in the core group.
var objects = curatedFile[map[string]*object]("objects.yaml")

// objectKind returns the Kind.group of a type, which may be no kind that the catalog knows.
func objectKind(tool model.Tool, resourceType string) string {
	if tool == model.Crossplane {
		return strings.TrimSuffix(resourceType, ".")
	}
	parts := strings.Split(resourceType, ":")
	if tool != model.Pulumi || len(parts) != 3 || parts[0] != "kubernetes" {
		return ""
	}
	group, _, _ := strings.Cut(parts[1], "/")
	if group == "core" {
		return parts[2]
	}
	return parts[2] + "." + group
}

func objectEntry(tool model.Tool, resourceType string) *Entry {
	kind := objectKind(tool, resourceType)
	if kind == "" || objects()[kind] == nil {
		return nil
	}
	o := objects()[kind]
	entry := &Entry{
		ID: cmp.Or(o.OpenTofu, kind), Curated: true, HoldsData: o.HoldsData,
		NameField: "metadata.name", PrefixField: "metadata.generateName", NameScope: Account,
		AutoNamed: true, IDIsName: o.Cluster, DeletesFirst: tool == model.Pulumi,
		MayForceNew: o.MayForceNew, Defaults: o.Defaults, Computed: o.Computed,
		Volatile: []string{"metadata.generation", "metadata.resourceVersion", "status"},
		Secrets:  o.Secrets, Containers: o.Secrets,
	}
	if !o.Cluster {
		entry.ScopeFields = []string{"metadata.namespace"}
	}
	entry.ForceNew = append(entry.ForceNew, o.Immutable...)
	// Crossplane keeps the name and namespace of an object that it has composed.
	if tool == model.Pulumi {
		entry.ForceNew = append(entry.ForceNew, "metadata.name")
		entry.ForceNew = append(entry.ForceNew, entry.ScopeFields...)
		entry.ForceNew = append(entry.ForceNew, o.PulumiReplaces...)
		entry.MayForceNew = without(o.MayForceNew, o.PulumiReplaces)
	}
	return entry
}

func objectCounterpart(id string, tool model.Tool) string {
	if strings.Contains(id, "_") && !strings.HasPrefix(id, "kubernetes_") {
		return ""
	}
	for kind, o := range objects() {
		if id != cmp.Or(o.OpenTofu, kind) {
			continue
		}
		switch tool {
		case model.OpenTofu:
			return o.OpenTofu
		case model.Pulumi:
			name, group, _ := strings.Cut(kind, ".")
			return "kubernetes:" + cmp.Or(group, "core") + "/" + cmp.Or(o.Version, "v1") + ":" + name
		case model.Crossplane:
			return kind
		}
	}
	return ""
}
