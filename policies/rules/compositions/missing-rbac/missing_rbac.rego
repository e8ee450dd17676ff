# METADATA
# title: Crossplane has no permission to manage a composed kind
# custom:
#   severity: info
#   tools: [crossplane]
package rules.compositions["missing-rbac"]

import data.lib.iac

findings contains finding if {
	some fact in input.facts.composed_kind
	fact.class in {"builtin", "custom"}
	not [fact.group, fact.plural] in _granted_by_default
	not _granted(fact)
	finding := {
		"ref": fact.ref,
		"message": $"Crossplane may not manage a {fact.kind} by default, and no ClusterRole in the repository lets it",
		"fix": concat("", [
			`add a ClusterRole labelled rbac.crossplane.io/aggregate-to-crossplane: "true", `,
			$`with all verbs on {fact.plural} in the API group "{fact.group}"`,
		]),
	}
}

_granted_by_default := {
	["", "configmaps"], ["", "secrets"], ["", "serviceaccounts"], ["", "services"],
	["apps", "deployments"],
	["coordination.k8s.io", "leases"],
	["apiextensions.k8s.io", "customresourcedefinitions"],
	["admissionregistration.k8s.io", "mutatingwebhookconfigurations"],
	["admissionregistration.k8s.io", "validatingwebhookconfigurations"],
}

# Crossplane applies a resource with a patch, which creates it if need be.
_granted(fact) if {
	verbs := {verb |
		some role in iac.declarations.cluster_role
		some rule in iac.setting(role, "rules")
		_covers(rule.apiGroups, fact.group)
		_covers(rule.resources, fact.plural)
		some verb in rule.verbs
	}
	every needed in ["get", "create", "patch"] {
		_covers(verbs, needed)
	}
}

_covers(listed, wanted) if {
	some item in listed
	item in {wanted, "*"}
}
