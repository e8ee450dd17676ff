package rules.schemas["invalid-config_test"]

import data.rules.schemas["invalid-config"] as rule

_fault := {"ref": "f", "message": "it is not declared", "name": "nmae", "nearest": "", "fix": ""}

_finding(changes) := finding if {
	some finding in rule.findings with input.facts.invalid_config as [object.union(_fault, changes)]
}

test_repeats_the_message if _finding({}).message == "it is not declared"

test_the_nearest_name_comes_first if _finding({"nearest": "name", "fix": "declare it"}).fix == `did you mean "name"?`

test_a_known_fix_is_given if _finding({"fix": "declare it"}).fix == "declare it"

test_there_is_always_a_fix if _finding({}).fix != ""

test_two_names_in_one_block_are_two_causes if _finding({}).cause != _finding({"name": "other"}).cause

test_quiet_without_a_fault if count(rule.findings) == 0 with input.facts as {}
