package rules.readiness["never-ready_test"]

import data.rules.readiness["never-ready"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"reason": "absent-condition", "kind": "Deployment", "condition": "Ready", "conditions": ["Available"],
}

test_suggests_a_condition_that_the_kind_has if {
	some finding in rule.findings with input.facts.unready as [fact]
	finding.fix == "wait for the condition Available"
}

test_names_what_waits if {
	given := object.union(fact, {"waiting": ["a", "b", "c"]})
	some finding in rule.findings with input.facts.unready as [given]
	startswith(finding.message, "a, b and c will never come up")
}

test_a_cycle_may_hide_behind_ready if {
	given := object.union(fact, {"reason": "cycle", "cycle": ["a"], "reports_ready": true})
	some finding in rule.findings with input.facts.deadlock as [given]
	endswith(finding.message, "it waits for itself, and the XR will report Ready all the same")
}

test_quiet_on_a_missing_check if {
	given := object.union(fact, {"reason": "no-condition"})
	rule.findings == set() with input.facts.unready as [given]
}
