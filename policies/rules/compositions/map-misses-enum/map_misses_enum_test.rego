package rules.compositions["map-misses-enum_test"]

import data.rules.compositions["map-misses-enum"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"field": "spec.size", "missing": ["medium", "large"], "keys": ["small"],
}

test_lists_the_values if {
	some finding in rule.findings with input.facts.map_transform as [fact]
	startswith(finding.message, "the XRD allows medium and large in spec.size")
}

test_quiet_when_nothing_is_missing if {
	given := object.union(fact, {"missing": []})
	rule.findings == set() with input.facts.map_transform as [given]
}
