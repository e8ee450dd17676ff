# METADATA
# title: A composed or managed resource breaks its schema
# custom:
#   severity: error
#   tools: [crossplane]
package rules.schemas["composed-invalid"]

import data.lib.violation

findings contains finding if {
	some fault in input.facts.resource_violation
	finding := {
		"ref": fault.ref,
		"message": concat("; ", [part | some part in [_message(fault), fault.note]; part != ""]),
		"fix": violation.fix(fault),
		"cause": [fault.kind, regex.replace(fault.path, `\[\d+\]`, "[]"), fault.problem],
		"about": fault.target,
	}
}

_message(fault) := $"{fault.kind} has no field {fault.path}, so the API server will refuse {fault.address} or drop the field" if {
	fault.reason == "unknown-field"
} else := $"the API server will refuse the {fault.kind} {fault.address}: {violation.field(fault)} {fault.problem}" if {
	fault.composed
} else := $"the API server will refuse {fault.address}: {violation.field(fault)} {fault.problem}"
