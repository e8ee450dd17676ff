# METADATA
# title: A composed or managed resource breaks its schema
# custom:
#   severity: error
#   tools: [crossplane]
package rules.schemas["composed-invalid"]

import data.lib.edit
import data.lib.violation

findings contains finding if {
	some fault in input.facts.resource_violation
	fault.reason != "transition"
	finding := {
		"ref": fault.ref,
		"message": concat("; ", [part | some part in [_message(fault), fault.note]; part != ""]),
		"fix": violation.fix(fault),
		"edits": edit.respell(fault),
		"cause": [fault.kind, regex.replace(fault.path, `\[\d+\]`, "[]"), fault.problem],
		"about": fault.target,
		"severity": _severity(fault),
	}
}

# The Resources mode drops unknown fields, and Compositions rely on that to copy an object into a narrower one.
_severity(fault) := "info" if {
	fault.legacy
	fault.copied
} else := "error"

_message(fault) := $"{fault.kind} has no field {fault.path}, so {_effect(fault)}" if {
	fault.reason == "unknown-field"
} else := $"the API server will refuse {_name(fault)}: {violation.field(fault)} {fault.problem}"

_name(fault) := $"the {fault.kind} in {fault.address}" if {
	fault.wrapped
} else := $"the {fault.kind} {fault.address}" if {
	fault.composed
} else := fault.address

_effect(fault) := $"the API server will refuse the manifest of {fault.address} or drop the field" if {
	fault.wrapped
} else := $"it is dropped from {fault.address}, and in Pipeline mode the apply would fail" if {
	fault.legacy
} else := $"the API server will refuse {fault.address}" if {
	fault.composed
} else := $"the API server will refuse {fault.address} or drop the field"
