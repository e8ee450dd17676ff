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
	some step in change.steps
	fate := change.fate[step.action]
	step.before.catalog.holds_data
	step.successor == ""
	not step.before.lifecycle.retain
	finding := {
		"ref": step.ref,
		"path": change.blamed(step),
		"severity": _severity(step),
		"message": $"{iac.label(step.before)} {_modal[step.certain]} be {fate}, and its data lost: {_why(step)}",
		"fix": _fix(step),
		"related": change.causes(step),
	}
}

# An update is a possible loss if the provider replaces for some values of the field.
findings contains finding if {
	iac.tool != "crossplane"
	some step in change.steps
	step.action == "update"
	step.before.catalog.holds_data
	not step.before.lifecycle.retain
	not step.refused
	paths := [edit.path | some edit in step.changes; _may_replace(step, edit)]
	finding := {
		"ref": step.ref,
		"path": paths[0],
		"severity": "warning",
		"message": $"{iac.label(step.before)} may be replaced, and its data lost: that depends on the values of {paths[0]}",
		"fix": "read the real plan before you apply it, or check it with --plan",
	}
}

_may_replace(step, edit) if {
	edit.may_force
	edit.cause == ""
	some field in step.before.catalog.may_force_new
	iac.encloses(field, change.field(edit))
}

# What only follows from something that could not be evaluated is worth a look, but fails no gate.
_severity(step) := "error" if {
	step.certain
} else := "warning" if {
	some edit in change.forcing(step)
	edit.cause == ""

	# With a certain edit to a certain resource, the doubt is whether the base's resource is this one.
	true in {edit.certain == false, step.before.uncertain}
} else := "info"

_modal := {true: "will", false: "may"}

_why(step) := step.note if {
	not step.certain
	step.note != ""
} else := change.reason(step)

_fix(step) := "to keep it, first merge management policies without Delete; its kind has no deletionPolicy" if {
	iac.tool == "crossplane"
	contains(step.before.type, ".m.")
} else := _fixes[step.action][iac.tool]

_fixes := {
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
