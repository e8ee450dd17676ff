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

test_a_stranded_release_is_one_warning if {
	stranded := {"ref": "s", "address": "a", "resource": "db", "kind": "Release", "provider_config": "helm", "target": ""}
	facts := {"creation_order": [object.union(fact, {"address": "a"})], "stranded": [stranded]}
	findings := rule.findings with input.facts as facts
	[[finding.ref, finding.severity] | some finding in findings] == [["s", "warning"]]
}
