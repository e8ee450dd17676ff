# METADATA
# title: An update cannot be applied
# custom:
#   severity: error
#   tools: [opentofu, pulumi, crossplane]
#   needs_base: true
package rules.replacement["change-refused"]

import data.lib.change
import data.lib.iac
import data.lib.violation

findings contains finding if {
	some step in change.steps
	step.action == "update"
	step.refused
	step.certain
	some edit in step.changes
	edit.certain
	edit.refusal != ""
	finding := {
		"ref": step.ref,
		"path": edit.path,
		"message": $"the change to {edit.path} of {iac.label(step.before)} will be refused: {edit.refusal}",
		"fix": "undo the change, or create a new resource with the new value and move to it",
	}
}

# A rule of the kind's own CRD or XRD forbids the update.
findings contains finding if {
	some fault in input.facts.resource_violation
	fault.reason == "transition"
	not iac.steps[fault.address].refused
	finding := {
		"ref": fault.ref,
		"message": $"the change to {fault.address} will be refused: {violation.field(fault)} {fault.problem}",
		"fix": violation.fix(fault),
		"cause": [fault.path, fault.problem],
	}
}
