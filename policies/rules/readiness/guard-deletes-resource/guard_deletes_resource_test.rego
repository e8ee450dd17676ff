package rules.readiness["guard-deletes-resource_test"]

import data.rules.readiness["guard-deletes-resource"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"kind": "Instance", "dependency": "network", "holds_data": true,
}

test_tells_of_the_data if {
	some finding in rule.findings with input.facts.guard_drop as [fact]
	contains(finding.message, "the Instance db, and its data, as soon as network")
}

test_names_what_else_goes[ending] if {
	some ending, others in {
		"leaves it out": [],
		"along with a and b": ["a", "b"],
		"along with a, b, c, d and 2 more": ["a", "b", "c", "d", "e", "f"],
	}
	some finding in rule.findings with input.facts.guard_drop as [object.union(fact, {"others": others})]
	endswith(finding.message, ending)
}

test_tells_how_to_reproduce if {
	given := object.union(fact, {"made_up": true, "xr": "an XR", "spec": "{}"})
	some finding in rule.findings with input.facts.guard_drop as [given]
	startswith(finding.related[0].message, "to reproduce, create an XR, such as spec: {}, and")
	endswith(finding.related[0].message, "then make network unready")
}

test_a_usage_is_a_warning if {
	some finding in rule.findings with input.facts.guard_drop as [object.union(fact, {"kind": "Usage"})]
	finding.severity == "warning"
}

test_quiet_on_a_mere_order if {
	rule.findings == set() with input.facts as {"creation_order": [fact]}
}

test_the_fix_is_in_the_guards_language if {
	some finding in rule.findings with input.facts.guard_drop as [object.union(fact, {"language": "python"})]
	contains(finding.fix, `"db" in req.observed.resources`)
}
