package rules.compositions["xr-name-collision_test"]

import data.rules.compositions["xr-name-collision"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"what": "external", "name": "logs", "other": "",
}

test_a_fixed_external_name if {
	some finding in rule.findings with input.facts.name_collision as [fact]
	startswith(finding.message, "every XR of Composition app")
	contains(finding.fix, "Observe")
}

test_two_real_xrs if {
	given := object.union(fact, {"what": "object", "other": "App/api"})
	some finding in rule.findings with input.facts.name_collision as [given]
	startswith(finding.message, "both App/api and App/web")
}
