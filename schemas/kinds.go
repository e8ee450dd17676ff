package schemas

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An Answer is a yes or no that may not be known.
type Answer int

// The answers.
const (
	Unsure Answer = iota
	Yes
	No
)

// nativeConditions are the conditions that Kubernetes' own controllers set. A native kind that is
// not listed has none, or none that says that it works.
var nativeConditions = map[string][]string{
	"APIService":               {"Available"},
	"CustomResourceDefinition": {"Established", "NamesAccepted"},
	"Deployment":               {"Available", "Progressing", "ReplicaFailure"},
	"HorizontalPodAutoscaler":  {"AbleToScale", "ScalingActive", "ScalingLimited"},
	"Job":                      {"Complete", "Failed", "FailureTarget", "SuccessCriteriaMet", "Suspended"},
	"Node":                     {"Ready", "DiskPressure", "MemoryPressure", "NetworkUnavailable", "PIDPressure"},
	"Pod":                      {"Ready", "ContainersReady", "Initialized", "PodReadyToStartContainers", "PodScheduled"},
	"PodDisruptionBudget":      {"DisruptionAllowed"},
	"ReplicaSet":               {"ReplicaFailure"},
	"ServiceCIDR":              {"Ready"},
}

// HasCondition says whether objects of the type get a condition. A schema tells only whether
// there are conditions at all, so for most custom kinds it is Unsure.
func (t *Type) HasCondition(name string) Answer {
	if t.native {
		if slices.Contains(nativeConditions[t.Kind], name) {
			return Yes
		}
		return No
	}
	reconciled := t.Definition != nil && (t.Definition.Composite || t.Definition.Managed)
	usage := t.Definition == nil && strings.HasSuffix(t.Kind, "Usage")
	if reconciled && name == "Synced" || (reconciled || usage) && name == "Ready" {
		return Yes
	}
	if conditions, _ := t.Schema().At(model.Path{"status", "conditions"}); conditions == nil {
		return No
	}
	return Unsure
}

// providerDomains end the API groups of Crossplane's providers.
var providerDomains = []string{".upbound.io", ".crossplane.io"}

// machineryGroups are the first labels of the groups in those domains that hold no managed resources.
var machineryGroups = []string{
	"apiextensions", "pkg", "meta", "ops", "protection", "secrets", "fn", "dev", "spaces", "authorization",
	"policy", "observability", "admin", "licensing", "platform", "platformref", "internal",
}

// IsProviderKind reports whether a kind's group is that of a Crossplane provider.
func IsProviderKind(apiVersion string) bool {
	group, _ := SplitAPIVersion(apiVersion)
	for _, domain := range providerDomains {
		if rest, found := strings.CutSuffix(group, domain); found {
			return !slices.Contains(machineryGroups, rest[strings.LastIndex(rest, ".")+1:])
		}
	}
	return false
}

// LooksManaged reports whether an object whose CRD is not available is a managed resource.
func LooksManaged(object map[string]any) bool {
	if _, has := (model.Path{"spec", "forProvider"}).In(object); has {
		return true
	}
	return IsProviderKind(textAt(object, "apiVersion")) && !isProviderSetting(textAt(object, "kind"))
}

func isProviderSetting(kind string) bool {
	return strings.Contains(kind, "ProviderConfig") || kind == "StoreConfig"
}

// ScopeOf returns the scope of a kind whose definition is not available, or "" if its name does not
// tell. Providers keep their namespaced kinds in groups with the label "m".
func ScopeOf(apiVersion, kind string) Scope {
	if t := Builtin(apiVersion, kind); t != nil {
		return t.Scope
	}
	group, _ := SplitAPIVersion(apiVersion)
	switch {
	case !IsProviderKind(apiVersion):
		return ""
	case strings.Contains(group, ".m.") && kind != "ClusterProviderConfig":
		return Namespaced
	}
	return Cluster
}
