# METADATA
# title: An update cannot be applied
# custom:
#   severity: error
#   tools: [opentofu, pulumi, crossplane]
#   needs_base: true
package rules.replacement["change-refused"]

import data.lib.iac

findings contains finding if {
	some step in input.steps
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
