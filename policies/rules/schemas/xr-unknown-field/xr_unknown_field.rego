# METADATA
# title: An XR or claim has a field that its XRD lacks
# custom:
#   severity: error
#   tools: [crossplane]
package rules.schemas["xr-unknown-field"]

import data.lib.edit
import data.lib.violation

findings contains finding if {
	some fault in input.facts.xr_violation
	fault.reason == "unknown-field"
	finding := {
		"ref": fault.ref,
		"message": $"{fault.kind} has no field {fault.path}, so the API server will refuse {fault.address} or drop the field",
		"fix": violation.fix(fault),
		"edits": edit.respell(fault),
		"cause": fault.path,
	}
}
