# METADATA
# title: A template prints <no value> into a resource
# custom:
#   severity: error
#   tools: [crossplane]
package rules.compositions["no-value-rendered"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.no_value
	finding := {
		"ref": fact.ref,
		"message": $"{fact.path} of {_owner(fact)} will hold the text <no value> {_when(fact)}",
		"fix": _fix(fact),
		"cause": fact.path,
		"related": simulation.reproduce(fact, simulation.until_pass(fact.pass)),
	}
}

_owner(fact) := fact.resource if {
	fact.resource != ""
} else := "the XR"

_when(fact) := $"for an XR without {fact.field}" if {
	fact.field != ""
} else := "on the first pass, when nothing is observed yet" if {
	fact.observed
} else := $"for {fact.xr}"

_fix(fact) := $"give {fact.field} a default or require it in the XRD, or use default or with here" if {
	fact.field != ""
} else := "wrap the field in with, so that it is left out until the value is there"
