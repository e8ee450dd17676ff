# METADATA
# title: The same resource is deleted, and created again under another address
# custom:
#   severity: error
#   tools: [opentofu, pulumi, crossplane]
#   needs_base: true
#   needs: [renames, facts]
#   supersedes: [fixed-name]
package rules.replacement["rename-recreates"]

import data.lib.change
import data.lib.iac

findings contains finding if {
	some step in _renames
	finding := {
		"ref": _subject(step),
		"severity": _severity(step),
		"message": _message(step),
		"fix": _fix(step),
		"edits": _edits(step),
		"related": [{"ref": step.before.ref, "message": "it had another address before"}],
	}
}

_renames := [step |
	some step in change.steps
	step.successor != ""
	step.certain
]

_severity(step) := "error" if {
	step.before.catalog.holds_data
} else := "error" if {
	_is_same_object(step)
} else := "warning"

_message(step) := concat("", [
	$"renaming {iac.label(step.before)} will remove it: Pulumi first writes it again as {_successor(step)}, ",
	"and then deletes the original, which is the same object",
]) if {
	_is_same_object(step)
	step.before.catalog.class == "overwritten"
} else := concat("", [
	$"renaming {iac.label(step.before)} will fail: Pulumi first creates it again as {_successor(step)}, ",
	$`while "{step.before.physical.name}" still exists`,
]) if {
	_is_same_object(step)
} else := $"{iac.label(step.before)} will be deleted{_loss(step)}, and created again as {_successor(step)}"

_loss(step) := " with its data" if {
	step.before.catalog.holds_data
} else := " with all that it holds" if {
	step.before.mode == "component"
} else := ""

# A new parent changes nothing that a label shows.
_successor(step) := "a child of another parent" if {
	iac.label(iac.resources[step.successor]) == iac.label(step.before)
} else := iac.label(iac.resources[step.successor])

_subject(step) := _renamed_call(step).ref if {
	_renamed_call(step)
} else := step.successor

_fix(step) := $`keep the composition resource name "{step.before.name}": Crossplane cannot rename one` if {
	iac.tool == "crossplane"
	step.before.name != iac.resources[step.successor].name
} else := $"keep the address {step.before.address}: Crossplane cannot move a resource" if {
	iac.tool == "crossplane"
} else := _alias_fix(step) if {
	iac.tool == "pulumi"
} else := _moved_fix(step)
