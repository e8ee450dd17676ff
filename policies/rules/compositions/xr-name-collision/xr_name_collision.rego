# METADATA
# title: Two XRs would get the same object name or external name
# custom:
#   severity: warning
#   tools: [crossplane]
package rules.compositions["xr-name-collision"]

findings contains finding if {
	some fact in input.facts.name_collision
	finding := {
		"ref": fact.ref,
		"message": $`{_who(fact)} will give {fact.resource} the {fact.what} name "{fact.name}", {_outcome[fact.what]}`,
		"fix": _fix(fact),
		"cause": fact.what,
	}
}

_who(fact) := $"both {fact.other} and {fact.xr}" if {
	fact.other != ""
} else := $"every XR of Composition {fact.composition}"

_outcome := {
	"object": "and only the first can own that object",
	"external": "so they will all manage one external resource, and deleting one XR will delete it",
}

_fix(fact) := "leave the name out, so that Crossplane generates one, or make it from the XR's name" if {
	fact.what == "object"
} else := "make it from the XR's namespace and name, or share the resource with managementPolicies: [Observe]"
