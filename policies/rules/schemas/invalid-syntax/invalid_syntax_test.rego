package rules.schemas["invalid-syntax_test"]

import data.rules.schemas["invalid-syntax"] as rule

test_repeats_the_parser if {
	some finding in rule.findings with input.facts.syntax_error as [{"ref": "f", "message": "unclosed block"}]
	finding.message == "unclosed block"
}

test_quiet_without_a_fault if count(rule.findings) == 0 with input.facts as {}
