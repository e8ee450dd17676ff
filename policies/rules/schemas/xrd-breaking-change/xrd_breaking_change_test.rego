package rules.schemas["xrd-breaking-change_test"]

import data.rules.schemas["xrd-breaking-change"] as rule

change := {
	"ref": "f", "kind": "Cache", "version": "v1", "field": "spec.engine",
	"change": "enum", "problem": "no longer takes redis", "certain": true,
}

test_a_certain_change_is_an_error if {
	some finding in rule.findings with input.facts.xrd_change as [change]
	finding.severity == "error"
	finding.message == "spec.engine of Cache v1 no longer takes redis, so XRs that were valid will be refused"
}

test_what_cannot_be_compared_is_info if {
	some finding in rule.findings with input.facts.xrd_change as [object.union(change, {"certain": false})]
	finding.severity == "info"
}
