# METADATA
# title: A composition resource name is missing, or is used twice in one step
# custom:
#   severity: error
#   tools: [crossplane]
package rules.compositions["resource-name-invalid"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.render_failure
	fact.reason == "name-missing"
	finding := {
		"ref": fact.ref,
		"message": $"a resource has no composition resource name, so the Composition will fail: {fact.message}",
		"fix": _naming(fact),
		"cause": "missing",
		"related": simulation.reproduce(fact, simulation.until_pass(fact.pass)),
	}
}

findings contains finding if {
	some fact in input.facts.duplicate_name
	finding := {
		"ref": fact.ref,
		"message": _twice(fact),
		"fix": _renaming(fact),
		"cause": "twice",
		"related": array.concat(
			[{"ref": fact.ref, "path": "first", "message": "it is first used here"} | not fact.looped],
			simulation.reproduce(fact, simulation.settled),
		),
	}
}

# The Resources mode has no steps.
_twice(fact) := $"Composition {fact.composition} will be refused: it uses the name {fact.resource} twice" if {
	fact.step == ""
} else := $"step {fact.step} uses the name {fact.resource} twice, so only the last such resource will exist"

_naming(fact) := "give it a metadata.name, or the annotation krm.kcl.dev/composition-resource-name" if {
	fact.language == "kcl"
} else := "add the annotation gotemplating.fn.crossplane.io/composition-resource-name" if {
	contains(fact.message, "annotation")
} else := "give the entry a name"

_renaming(fact) := "make the name from the loop's item, so that each turn has its own" if {
	fact.looped
} else := "give each resource a name of its own"
