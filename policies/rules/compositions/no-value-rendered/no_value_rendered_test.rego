package rules.compositions["no-value-rendered_test"]

import data.rules.compositions["no-value-rendered"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"path": "data.team", "pass": 1, "field": "spec.team", "observed": false,
}

test_names_the_omitted_field if {
	some finding in rule.findings with input.facts.no_value as [fact]
	endswith(finding.message, "for an XR without spec.team")
}

test_names_the_first_pass if {
	given := object.union(fact, {"field": "", "observed": true})
	some finding in rule.findings with input.facts.no_value as [given]
	contains(finding.message, "on the first pass")
}

test_in_the_status if {
	given := object.union(fact, {"resource": "", "path": "status.url"})
	some finding in rule.findings with input.facts.no_value as [given]
	startswith(finding.message, "status.url of the XR")
}
