package rules.compositions["removed-in-v2_test"]

import data.rules.compositions["removed-in-v2"] as rule

leftover := {"ref": "f", "feature": "mode", "kind": "Composition", "name": "cache", "for_v2": true}

test_an_error_for_a_v2_xrd if {
	some finding in rule.findings with input.facts.v1_leftover as [leftover]
	finding.severity == "error"
	finding.message == "Crossplane v2 has no Resources mode, so it will refuse the Composition cache"
}

test_info_for_a_v1_xrd if {
	some finding in rule.findings with input.facts.v1_leftover as [object.union(leftover, {"for_v2": false})]
	finding.severity == "info"
}
