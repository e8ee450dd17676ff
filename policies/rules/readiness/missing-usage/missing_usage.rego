# METADATA
# title: Creation is ordered, and deletion is not
# custom:
#   severity: info
#   tools: [crossplane]
package rules.readiness["missing-usage"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.creation_order
	awaited := simulation.listing(fact.without_usage)
	finding := {
		"ref": fact.ref,
		"message": $"{fact.resource} is created after {awaited}, but deleting the XR will delete them all at once",
		"fix": $"compose a Usage with spec.of naming {fact.without_usage[0]} and spec.by naming {fact.resource}",
	}
}
