package rules.schemas["xrd-invalid_test"]

import data.rules.schemas["xrd-invalid"] as rule

fault := {
	"ref": "f", "name": "caches.example.org", "field": "a field", "reason": "invalid", "problem": "is invalid",
	"nearest": "", "choices": "", "want": "", "got": "",
}

test_the_fix_fits_the_fault[start] if {
	some start, details in {
		"give the field a type": {"path": "openAPIV3Schema.properties.a.type", "reason": "required"},
		"use a default": {"path": "openAPIV3Schema.properties.a.default.b"},
		"bound the lists": {"path": "x-kubernetes-validations[0].rule", "problem": "estimated rule cost exceeds budget"},
		"correct the CEL": {"path": "x-kubernetes-validations[0].rule"},
		"add the field": {"path": "spec.names.plural", "reason": "required"},
	}
	some finding in rule.findings with input.facts.xrd_violation as [object.union(fault, details)]
	startswith(finding.fix, start)
}

test_quiet_on_an_xrs_violations if {
	rule.findings == set() with input.facts as {"xr_violation": [object.union(fault, {"path": "spec"})]}
}
