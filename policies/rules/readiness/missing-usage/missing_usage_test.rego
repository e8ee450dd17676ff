package rules.readiness["missing-usage_test"]

import data.rules.readiness["missing-usage"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"awaits": ["network", "key"], "without_usage": ["key"],
}

test_names_only_what_has_no_usage if {
	some finding in rule.findings with input.facts.creation_order as [fact]
	startswith(finding.message, "db is created after key,")
}

test_quiet_with_usages_for_all if {
	given := object.union(fact, {"without_usage": []})
	rule.findings == set() with input.facts.creation_order as [given]
}
