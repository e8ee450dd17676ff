package rules.compositions["composition-selection_test"]

import data.rules.compositions["composition-selection"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"kind": "App", "method": "selector", "labels": "tier=x", "nearest": "", "matches": [], "candidates": ["a", "b"],
}

test_none_lists_the_choices if {
	some finding in rule.findings with input.facts.selection as [fact]
	not finding.severity
	finding.fix == "choose among a and b"
}

test_several_is_a_warning if {
	given := object.union(fact, {"matches": ["a", "b"]})
	some finding in rule.findings with input.facts.selection as [given]
	finding.severity == "warning"
}

test_quiet_on_one_match if {
	given := object.union(fact, {"matches": ["a"]})
	rule.findings == set() with input.facts.selection as [given]
}
