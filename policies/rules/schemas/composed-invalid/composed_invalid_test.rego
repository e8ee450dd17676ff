package rules.schemas["composed-invalid_test"]

import data.rules.schemas["composed-invalid"] as rule

fault := {
	"ref": "f", "address": "App/web/main", "kind": "Pod", "composed": true, "note": "", "target": "t",
	"path": "spec.containers[0].name", "reason": "required", "problem": "is required",
	"nearest": "", "choices": "", "want": "", "got": "",
}

test_tells_how_to_reproduce if {
	some finding in rule.findings with input.facts.resource_violation as [object.union(fault, {"note": "for no size"})]
	finding.message == "the API server will refuse the Pod App/web/main: spec.containers[0].name is required; for no size"
}

test_the_items_of_a_loop_have_one_cause if {
	second := object.union(fault, {"path": "spec.containers[1].name"})
	findings := rule.findings with input.facts.resource_violation as [fault, second]
	count({f.cause | some f in findings}) == 1
}

test_only_a_copy_in_the_resources_mode_is_harmless[severity] if {
	some severity, details in {"info": {"legacy": true, "copied": true}, "error": {"legacy": false, "copied": true}}
	some finding in rule.findings with input.facts.resource_violation as [object.union(fault, details)]
	finding.severity == severity
}

test_quiet_on_an_xrs_violations if {
	rule.findings == set() with input.facts as {"xr_violation": [fault]}
}
