package rules.compositions["resource-name-invalid_test"]

import data.rules.compositions["resource-name-invalid"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"reason": "name-missing", "message": "no annotation", "pass": 1, "step": "main", "looped": false,
}

test_a_missing_annotation if {
	some finding in rule.findings with input.facts.render_failure as [fact]
	contains(finding.fix, "composition-resource-name")
}

test_points_at_the_first_use if {
	some finding in rule.findings with input.facts.duplicate_name as [fact]
	finding.related[0].path == "first"
}

test_a_loop_has_one_place if {
	given := object.union(fact, {"looped": true})
	some finding in rule.findings with input.facts.duplicate_name as [given]
	count(finding.related) == 1
	contains(finding.fix, "loop")
}

test_quiet_on_other_failures if {
	given := object.union(fact, {"reason": "failed"})
	rule.findings == set() with input.facts.render_failure as [given]
}
