package rules.readiness["missing-readiness-check_test"]

import data.rules.readiness["missing-readiness-check"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"reason": "no-condition", "kind": "Deployment", "templated": false,
}

test_a_patched_deployment_gets_a_check if {
	some finding in rule.findings with input.facts.unready as [fact]
	contains(finding.fix, "type: Available")
}

test_a_templated_deployment_gets_auto_ready if {
	given := object.union(fact, {"templated": true})
	some finding in rule.findings with input.facts.unready as [given]
	contains(finding.fix, "function-auto-ready")
}

test_a_kind_that_auto_ready_lacks_gets_the_annotation if {
	given := object.union(fact, {"templated": true, "kind": "Role"})
	some finding in rule.findings with input.facts.unready as [given]
	contains(finding.fix, "annotation")
}

test_quiet_on_other_reasons if {
	given := object.union(fact, {"reason": "no-step"})
	rule.findings == set() with input.facts.unready as [given]
}
