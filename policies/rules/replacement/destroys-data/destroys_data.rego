# METADATA
# title: A resource that holds data is deleted or replaced
# custom:
#   severity: error
#   tools: [opentofu, pulumi, crossplane]
#   needs_base: true
package rules.replacement["destroys-data"]

import data.lib.change
import data.lib.iac

findings contains finding if {
	some step in input.steps
	fate := change.fate[step.action]
	step.before.catalog.holds_data
	step.successor == ""
	not step.before.lifecycle.retain
	finding := {
		"ref": step.ref,
		"path": change.blamed(step),
		"severity": _severity[step.certain],
		"message": $"{iac.label(step.before)} {_modal[step.certain]} be {fate}, and its data lost: {_why(step)}",
		"fix": _fix[step.action][iac.tool],
		"related": change.causes(step),
	}
}

# What could not be evaluated is worth a look, but fails no gate.
_severity := {true: "error", false: "info"}

_modal := {true: "will", false: "may"}

_why(step) := step.note if {
	not step.certain
	step.note != ""
} else := change.reason(step)

_fix := {
	"delete": {
		"opentofu": "to keep it, leave a removed block with lifecycle { destroy = false }",
		"pulumi": "to keep it, deploy it once with retainOnDelete before you remove it",
		"crossplane": "to keep it, first merge management policies without Delete, or deletionPolicy: Orphan",
	},
	"replace": {
		"opentofu": "undo the change, list the field in ignore_changes, or copy the data to a new resource first",
		"pulumi": "undo the change, list the field in ignoreChanges, or copy the data to a new resource first",
	},
}
