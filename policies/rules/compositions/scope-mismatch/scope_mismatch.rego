# METADATA
# title: A namespaced XR composes a cluster-scoped kind
# custom:
#   severity: error
#   tools: [crossplane]
package rules.compositions["scope-mismatch"]

findings contains finding if {
	some fact in input.facts.composed_kind
	fact.namespaced_xr
	fact.scope in {"Cluster", "LegacyCluster"}
	finding := {
		"ref": fact.ref,
		"message": $"{fact.resource} is a cluster-scoped {fact.kind}, which a namespaced XR cannot own, so {_outcome(fact)}",
		"fix": _fix(fact),
	}
}

# Crossplane looks at the scope only when the resource names no namespace.
_outcome(fact) := "it will be left behind when the XR is deleted" if {
	fact.sets_namespace
} else := "the Composition will fail"

_fix(fact) := $"use the namespaced group {group}" if {
	fact.class == "managed"
	group := regex.replace(fact.group, `\.(upbound|crossplane)\.io$`, ".m.$1.io")
	group != fact.group
} else := "compose it from an XR whose XRD has scope: Cluster"
