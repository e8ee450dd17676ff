# METADATA
# title: A guard deletes a resource when its dependency turns unready
# custom:
#   severity: error
#   tools: [crossplane]
package rules.readiness["guard-deletes-resource"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.guard_drop
	finding := {
		"ref": fact.ref,
		"severity": _severity(fact),
		"message": concat("", [
			$"Crossplane will delete the {fact.kind} {fact.resource}{_loss(fact)} as soon as {fact.dependency} turns unready, ",
			$"since this guard then leaves it out{_others(fact)}",
		]),
		"fix": concat("", [
			"let the guard also pass once it exists: ",
			_exists(fact),
			"; or leave the order to function-sequencer",
		]),
		"related": simulation.reproduce(fact, $"{simulation.settled}; then make {fact.dependency} unready"),
	}
}

# A Usage is only a protection, and comes back with the dependency.
_severity(fact) := "warning" if {
	fact.kind in {"Usage", "ClusterUsage"}
} else := "error"

_exists(fact) := $`... or "{fact.resource}" in option("params").ocds` if {
	fact.language == "kcl"
} else := $`... or "{fact.resource}" in req.observed.resources` if {
	fact.language == "python"
} else := $`or (...) (hasKey ($.observed.resources | default dict) "{fact.resource}")`

_others(fact) := $", along with {simulation.listing(fact.others)}" if {
	count(fact.others) > 0
	count(fact.others) <= 5
} else := $", along with {concat(", ", array.slice(fact.others, 0, 4))} and {count(fact.others) - 4} more" if {
	count(fact.others) > 5
} else := ""

_loss(fact) := ", and its data," if {
	fact.holds_data
} else := ""
