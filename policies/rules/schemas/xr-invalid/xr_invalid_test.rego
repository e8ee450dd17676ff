package rules.schemas["xr-invalid_test"]

import data.rules.schemas["xr-invalid"] as rule

fault := {
	"ref": "f", "address": "Cache/shop/carts", "path": "spec.nodes", "reason": "bound", "problem": "must be at least 1",
	"nearest": "", "choices": "", "want": "", "got": "",
}

test_says_what_the_field_must_be if {
	findings := rule.findings with input.facts.xr_violation as [fault]
	{f.message | some f in findings} == {"the API server will refuse Cache/shop/carts: spec.nodes must be at least 1"}
}

test_two_missing_fields_of_one_parent_stay_apart if {
	findings := rule.findings with input.facts.xr_violation as [fault, object.union(fault, {"path": "spec.size"})]
	count({f.cause | some f in findings}) == 2
}

test_leaves_unknown_fields_to_their_own_rule if {
	rule.findings == set() with input.facts.xr_violation as [object.union(fault, {"reason": "unknown-field"})]
}
