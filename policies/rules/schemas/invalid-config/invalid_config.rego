# METADATA
# title: The tool's own validate or plan would refuse the configuration
# custom:
#   severity: error
#   tools: [opentofu, pulumi]
package rules.schemas["invalid-config"]

findings contains finding if {
	some fault in input.facts.invalid_config
	finding := {
		"ref": fault.ref,
		"message": fault.message,
		"fix": _fix(fault),
		"cause": [fault.name],
	}
}

_fix(fault) := $`did you mean "{fault.nearest}"?` if {
	fault.nearest != ""
} else := fault.fix if {
	fault.fix != ""
} else := "correct the expression, or the value that it is given"
