# METADATA
# title: A name or a selector leads to nothing
# custom:
#   severity: error
#   tools: [crossplane]
package rules.compositions["reference-unresolved"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.unresolved_reference
	finding := {
		"ref": fact.ref,
		"severity": _severity(fact),
		"message": $"{_message(fact)}{_condition(fact)}",
		"fix": _fix(fact),
		"cause": [fact.what, fact.field],
		"related": [place | fact.what == "selector"; some place in simulation.reproduce(fact, simulation.settled)],
	}
}

# A cluster may get these from another repository.
_severity(fact) := "warning" if {
	fact.what in {"dependency", "provider", "provider-config"}
} else := "error"

_message(fact) := $"step {fact.resource} will fail: the repository installs no Function named {fact.name}" if {
	fact.what == "function"
} else := $"step {fact.resource} needs the Function {fact.name}, and the package brings none of that name" if {
	fact.what == "dependency"
} else := $"{fact.resource} will never be ready: {fact.field} selects {_selected(fact)}, and its XR composes none" if {
	fact.what == "selector"
} else := $"the connection detail {fact.name} of {fact.resource} will never arrive: {fact.kind} does not write it" if {
	fact.what == "connection-key"
} else := $"{fact.resource} names the {fact.kind} {fact.name}, which is not among those in the repository" if {
	fact.what == "provider-config"
} else := $"{fact.resource} needs {fact.name} for its kind {fact.kind}, and the repository installs only others"

# The XR's own fields may be what asks for the selector.
_condition(fact) := $"; that is for {fact.xr}" if {
	fact.what == "selector"
	fact.made_up
} else := ""

_selected(fact) := $"a resource of the kind {fact.kind}" if {
	fact.name == ""
} else := $"a resource with the labels {fact.name}" if {
	fact.kind == ""
} else := $"a resource of the kind {fact.kind} with the labels {fact.name}"

_fix(fact) := $`did you mean "{fact.nearest}"?` if {
	fact.nearest != ""
} else := "add it as a Provider, or to the package's dependsOn" if {
	fact.what == "provider"
} else := $"{_additions[fact.what]}, or use {concat(" or ", array.slice(fact.choices, 0, 8))}" if {
	fact.choices != []
} else := _additions[fact.what]

_additions := {
	"function": "install a Function of that name",
	"dependency": "add it to the package's dependencies",
	"selector": "compose such a resource, or leave out matchControllerRef to select another XR's",
	"connection-key": "take the value from a field of the resource's status",
	"provider-config": "add it to the repository",
}
