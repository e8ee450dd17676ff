# METADATA
# title: The pipeline fails for a valid XR
# custom:
#   severity: error
#   tools: [crossplane]
package rules.compositions["render-failed"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.render_failure
	fact.reason != "name-missing"
	finding := {
		"ref": fact.ref,
		"severity": _severity(fact),
		"message": $"{_subject(fact)} will fail for {_failing_xr(fact)}: {fact.message}",
		"fix": _fix(fact),
		"cause": _certainty(fact),
		"related": simulation.reproduce(fact, simulation.until_pass(fact.pass)),
	}
}

# Nobody leaves out all of an XR's parameters, unless they have defaults.
_severity(fact) := "info" if {
	fact.omitted == "spec.parameters"
	not fact.has_defaults
} else := _certainty(fact)

_certainty(fact) := "warning" if {
	fact.made_up
	not fact.always
} else := "error"

_subject(fact) := $"step {fact.step} of Composition {fact.composition}" if {
	fact.step != ""
} else := $"Composition {fact.composition}"

_failing_xr(fact) := "every XR" if {
	fact.always
} else := fact.xr

_fix(fact) := "correct the Composition here" if {
	fact.always
} else := $"add the key {fact.subject} to the map, or use a match transform with a fallbackValue" if {
	fact.reason == "map-key-missing"
} else := "give the XR what the template asks for" if {
	fact.reason == "refused"
} else := $"require {fact.omitted} in the XRD, or give it the default \{} so that its fields' defaults apply" if {
	fact.has_defaults
} else := $"require {fact.omitted} in the XRD, give it a default, or allow for its absence here" if {
	fact.omitted != ""
} else := "allow for a value that is not there, with ?. or ?[]; nothing is observed on the first pass" if {
	fact.language == "kcl"
	regex.match(`invalid value '(Undefined|None)Type'`, fact.message)
} else := "allow for a value that is not there, with default, dig or with; nothing is observed on the first pass" if {
	regex.match(`\bnil\b|invalid value|zero Value|no entry for key`, fact.message)
} else := "correct the Composition here, or make the XRD refuse such an XR"
