package rules.schemas["condition-failed_test"]

import data.rules.schemas["condition-failed"] as rule

_failure := {
	"ref": "f", "address": "var.tier", "block": "validation",
	"number": 1, "message": "Too small.", "defaulted": false,
}

_finding(changes) := finding if {
	some finding in rule.findings with input.facts.failed_condition as [object.union(_failure, changes)]
}

test_the_message_is_the_authors if {
	_finding({}).message == "the value of var.tier fails its validation: Too small."
	_finding({}).severity == "error"
}

test_a_default_is_named if startswith(_finding({"defaulted": true}).message, "the default of var.tier")

test_a_precondition_is_an_error if {
	finding := _finding({"block": "precondition", "address": "a_b.c"})
	finding.message == "a precondition of a_b.c fails: Too small."
	finding.severity == "error"
}

test_a_check_block_only_warns if _finding({"block": "assert"}).severity == "warning"

test_each_block_is_a_cause if _finding({}).cause != _finding({"number": 2}).cause

test_quiet_without_a_failure if count(rule.findings) == 0 with input.facts as {}
