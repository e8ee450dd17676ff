package rules.projects["output-missing_test"]

import data.rules.projects["output-missing"] as rule

_read := {
	"ref": "f", "output": "vcp", "project": "core", "nearest": "",
	"dropped": false, "sensitive": false, "optional": false,
}

_findings(changes) := found if {
	found := rule.findings with input.facts.missing_output as [object.union(_read, changes)]
}

_finding(changes) := finding if some finding in _findings(changes)

test_names_the_project_and_the_output if _finding({}).message == `core has no output "vcp"`

test_suggests_the_nearest_name if _finding({"nearest": "vpc"}).fix == `did you mean "vpc"?`

test_blames_the_change_that_drops_it if contains(_finding({"dropped": true}).message, "this change drops")

test_a_sensitive_output_is_under_values if _finding({"sensitive": true}).fix == "read it from values"

test_quiet_on_an_optional_read if count(_findings({"optional": true})) == 0

test_an_optional_read_of_a_dropped_output if count(_findings({"optional": true, "dropped": true})) == 1

test_quiet_without_a_read if count(rule.findings) == 0 with input.facts as {}
