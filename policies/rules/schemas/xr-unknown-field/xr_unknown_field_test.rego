package rules.schemas["xr-unknown-field_test"]

import data.rules.schemas["xr-unknown-field"] as rule

fault := {
	"ref": "f", "address": "Cache/carts", "kind": "Cache", "path": "spec.node", "reason": "unknown-field",
	"nearest": "nodes", "choices": "nodes", "belongs": "",
}

test_suggests_the_nearest if {
	findings := rule.findings with input.facts.xr_violation as [fault]
	{f.fix | some f in findings} == {`did you mean "nodes"?`}
}

test_quiet_on_other_violations if {
	rule.findings == set() with input.facts.xr_violation as [object.union(fault, {"reason": "enum"})]
}
