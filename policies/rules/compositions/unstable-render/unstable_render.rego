# METADATA
# title: A resource gets a new value on every reconcile
# custom:
#   severity: error
#   tools: [crossplane]
package rules.compositions["unstable-render"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.unstable
	finding := {
		"ref": fact.ref,
		"message": $"{_outcome(fact)} on every reconcile{_because(fact)}",
		"fix": _fix(fact),
		"cause": fact.path,
		"related": simulation.reproduce(fact, $"{simulation.settled}; then reconcile it twice"),
	}
}

_outcome(fact) := "a resource will be deleted and created under another name" if {
	fact.what == "name"
} else := $"{fact.path} of the XR will change" if {
	fact.resource == ""
} else := $"{fact.path} of {fact.resource} will change"

_because(fact) := $", since {fact.function} lists a map in another order each time" if {
	fact.function in {"keys", "values"}
} else := $", since {fact.function} gives another result each time" if {
	fact.function != ""
} else := ""

_fix(fact) := "pass the list through sortAlpha, or range over the map itself, which goes by key" if {
	fact.function in {"keys", "values"}
} else := "make the composition resource name from the XR alone" if {
	fact.what == "name"
} else := "take the value from what is observed once that exists, and compute it only before"
