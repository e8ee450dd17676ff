# METADATA
# title: The source drops a resource without forgetting it
# custom:
#   severity: error
#   tools: [opentofu, pulumi, crossplane]
#   scope: migration
#   needs_base: true
package rules.migration["migration-source-destroys"]

import data.lib.iac

findings contains finding if {
	some pair in input.pairs
	pair.departure == "delete"
	finding := {
		"ref": pair.from.ref,
		"message": $"{iac.label(pair.from)} has left the source without being forgotten, so {_effect(pair.from)}",
		"fix": _fix(pair.from),
		"related": _related(pair.to),
	}
}

_related(counterpart) := [] if {
	counterpart == null
} else := [{"ref": counterpart.ref, "message": $"{iac.label(counterpart)} is meant to take it over"}]

_effect(source) := "the source's next run will stop at its protection, or delete it" if {
	input.from.tool == "pulumi"
	source.lifecycle.protect
} else := "the source will delete it"

_fix(_) := "put it back with retainOnDelete and without protect, run pulumi up, and only then take it out" if {
	input.from.tool == "pulumi"
}

_fix(_) := "put it back with managementPolicies: [Observe], let that sync, and only then take it out" if {
	input.from.tool == "crossplane"
}

_fix(source) := concat("\n", [
	_instances(source),
	"removed {",
	$"  from = {_block(source)}",
	"  lifecycle {",
	"    destroy = false",
	"  }",
	"}",
]) if {
	input.from.tool == "opentofu"
}

_instances(source) := "add this block:" if {
	_block(source) == source.address
} else := "if other instances stay, take this one out with the state rm command first; otherwise add this block:"

_block(source) := regex.replace(source.address, `\[(\d+|"([^"\\]|\\.)*")\]`, "")
