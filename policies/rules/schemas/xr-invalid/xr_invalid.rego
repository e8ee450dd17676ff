# METADATA
# title: An XR or claim breaks its XRD
# custom:
#   severity: error
#   tools: [crossplane]
package rules.schemas["xr-invalid"]

import data.lib.violation

findings contains finding if {
	some fault in input.facts.xr_violation
	fault.reason != "unknown-field"
	finding := {
		"ref": fault.ref,
		"message": $"the API server will refuse {fault.address}: {violation.field(fault)} {fault.problem}",
		"fix": violation.fix(fault),
		"cause": [fault.path, fault.problem],
	}
}
