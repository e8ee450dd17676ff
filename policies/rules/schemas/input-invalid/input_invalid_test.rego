package rules.schemas["input-invalid_test"]

import data.rules.schemas["input-invalid"] as rule

_fault := {
	"ref": "f", "problem": "unknown argument", "path": "day", "name": "day",
	"message": "it has no such argument", "nearest": "", "certain": true,
}

_finding(changes) := finding if {
	some finding in rule.findings with input.facts.invalid_input as [object.union(_fault, changes)]
}

test_a_certain_fault_is_an_error if {
	_finding({}).severity == "error"
	_finding({}).message == "it has no such argument"
}

test_what_another_version_may_take_is_a_warning if {
	finding := _finding({"certain": false})
	finding.severity == "warning"
	contains(finding.fix, "--schemas")
}

test_the_nearest_name_is_the_fix if _finding({"nearest": "days"}).fix == `did you mean "days"?`

test_the_fix_suits_the_problem if {
	_finding({"problem": "missing"}).fix == "add it"
	contains(_finding({"problem": "enum"}).fix, "a value")
}

test_two_missing_arguments_are_two_causes if _finding({"name": "a"}).cause != _finding({"name": "b"}).cause

test_quiet_without_a_fault if count(rule.findings) == 0 with input.facts as {}

test_what_an_sdk_ignores_is_beyond_doubt if {
	finding := _finding({"problem": "ignored argument", "certain": false})
	finding.severity == "warning"
	finding.message == "it has no such argument"
}
