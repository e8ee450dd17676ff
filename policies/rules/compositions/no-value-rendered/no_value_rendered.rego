# METADATA
# title: A template prints <no value> into a resource
# custom:
#   severity: error
#   tools: [crossplane]
package rules.compositions["no-value-rendered"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.no_value
	not _reads_unknown_field(fact)
	finding := {
		"ref": fact.ref,
		"message": $"{fact.path} of {_owner(fact)} will hold the text <no value> {_when(fact)}",
		"fix": _fix(fact),
		"cause": fact.path,
		"related": simulation.reproduce(fact, simulation.until_pass(fact.pass)),
	}
}

# patch-path-unknown names the cause.
_reads_unknown_field(fact) if {
	some read in input.facts.unknown_patch_path
	read.path == fact.field
	read.file == fact.file
}

_owner(fact) := fact.resource if {
	fact.resource != ""
} else := "the XR"

_when(fact) := $"for every XR, since a template's data has no .{fact.read}" if {
	fact.read
} else := $"for an XR without {fact.field}" if {
	fact.field != ""
} else := "on the first pass, when nothing is observed yet" if {
	fact.observed
} else := $"for {fact.xr}"

_fix(fact) := $"write .{fact.nearest}" if {
	fact.nearest
} else := "start from .observed.composite.resource for the XR, or from .observed.resources" if {
	fact.read
} else := $"give {fact.field} a default or require it in the XRD, or use default or with here" if {
	fact.field != ""
} else := "wrap the field in with, so that it is left out until the value is there"
