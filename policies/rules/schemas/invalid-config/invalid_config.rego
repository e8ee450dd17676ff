# METADATA
# title: The tool's own validate or plan would refuse the configuration
# custom:
#   severity: error
#   tools: [opentofu, pulumi]
#   needs: [facts]
package rules.schemas["invalid-config"]

import data.lib.edit

findings contains finding if {
	some fault in input.facts.invalid_config
	finding := {
		"ref": fault.ref,
		"message": fault.message,
		"fix": _fix(fault),
		"edits": _edits(fault),
		"cause": [fault.name],
	}
}

_fix(fault) := $`did you mean "{fault.nearest}"?` if {
	fault.nearest != ""
} else := fault.fix if {
	fault.fix != ""
} else := "correct the expression, or the value that it is given"

# A reference that is spelt right must not follow a resource whose type is misspelt.
_edits(fault) := [] if {
	some other in input.facts.invalid_input
	other.problem == "unknown type"
	contains(fault.nearest, $"{other.name}.")
} else := edit.respell(fault)
