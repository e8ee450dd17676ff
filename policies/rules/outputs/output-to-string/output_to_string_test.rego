package rules.outputs["output-to-string_test"]

import data.rules.outputs["output-to-string"] as rule

_queue := {"ref": "r0", "address": "urn:q", "type": "aws:sqs/queue:Queue", "name": "orders"}

_findings(fact) := found if {
	facts := {"output_to_string": [object.union({"ref": "f0", "address": "urn:q", "export": false}, fact)]}
	found := rule.findings with input as {"resources": [_queue], "facts": facts}
}

test_names_the_input_and_the_languages_fix if {
	some finding in _findings({"path": "tags.source", "method": "__str__"})
	startswith(finding.message, `tags.source of aws:sqs:Queue "orders"`)
	contains(finding.fix, "Output.format")
}

test_names_an_export if {
	some finding in _findings({"path": "value", "method": "toJSON", "export": true, "name": "url"})
	startswith(finding.message, `the export "url"`)
}

test_a_name_cannot_be_interpolated if {
	some finding in _findings({"path": "", "method": "toString"})
	contains(finding.fix, "plain string")
}

test_quiet_without_the_warning if {
	count(rule.findings) == 0 with input as {"resources": [_queue], "facts": {}}
}
