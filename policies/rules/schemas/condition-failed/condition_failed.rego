# METADATA
# title: A validation, precondition or postcondition is false
# custom:
#   severity: error
#   tools: [opentofu, pulumi]
#   needs: [facts]
package rules.schemas["condition-failed"]

findings contains finding if {
	some failure in input.facts.failed_condition
	finding := {
		"ref": failure.ref,
		"message": $"{_what(failure)}: {failure.message}",
		"fix": _fix(failure),
		"cause": [failure.block, failure.number],
		"severity": _severity(failure),
	}
}

# A check block does not stop a plan.
_severity(failure) := "warning" if {
	failure.block == "assert"
} else := "error"

_what(failure) := $"the default of {failure.address} fails its validation" if {
	failure.defaulted
} else := $"the value of {failure.address} fails its validation" if {
	failure.block == "validation"
} else := $"{failure.address} fails" if {
	failure.block == "assert"
} else := $"a {failure.block} of {failure.address} fails"

_fix(failure) := "set the variable, or give it a default that passes" if {
	failure.defaulted
} else := "give the variable a value that passes" if {
	failure.block == "validation"
} else := "change the values that the condition reads"
