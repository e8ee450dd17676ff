# METADATA
# title: Creation is ordered, and deletion is not
# custom:
#   severity: info
#   tools: [crossplane]
package rules.readiness["missing-usage"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.creation_order
	not _is_stranded(fact)
	awaited := simulation.listing(fact.without_usage)
	finding := {
		"ref": fact.ref,
		"message": $"{fact.resource} is created after {awaited}, but deleting the XR will delete them all at once",
		"fix": $"compose a Usage with spec.of naming {fact.without_usage[0]} and spec.by naming {fact.resource}",
	}
}

findings contains finding if {
	some fact in input.facts.stranded
	finding := {
		"ref": fact.ref,
		"severity": "warning",
		"message": concat("", [
			$"deleting the XR may strand the {fact.kind} {fact.resource}: to be deleted it needs the ProviderConfig ",
			$"{fact.provider_config} and the cluster behind it, which are deleted at the same time",
		]),
		"fix": $"compose a Usage with spec.of naming {_target(fact)} and spec.by naming {fact.resource}",
	}
}

_target(fact) := fact.target if fact.target != ""

else := "the cluster"

_is_stranded(fact) if {
	some other in input.facts.stranded
	other.address == fact.address
}
