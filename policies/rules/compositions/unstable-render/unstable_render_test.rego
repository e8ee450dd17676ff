package rules.compositions["unstable-render_test"]

import data.rules.compositions["unstable-render"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"path": "data.key", "function": "now", "what": "value",
}

test_names_the_function if {
	some finding in rule.findings with input.facts.unstable as [fact]
	contains(finding.message, "data.key of db will change on every reconcile, since now")
}

test_an_external_function_names_none if {
	given := object.union(fact, {"function": ""})
	some finding in rule.findings with input.facts.unstable as [given]
	endswith(finding.message, "on every reconcile")
}

test_a_random_resource_name if {
	given := object.union(fact, {"what": "name"})
	some finding in rule.findings with input.facts.unstable as [given]
	contains(finding.message, "deleted and created")
}
