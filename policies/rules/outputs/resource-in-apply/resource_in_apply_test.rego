package rules.outputs["resource-in-apply_test"]

import data.rules.outputs["resource-in-apply"] as rule

_queue := {"ref": "r0", "address": "urn:q", "type": "aws:sqs/queue:Queue", "name": "orders"}

test_names_the_languages_callback if {
	facts := {"resource_in_callback": [{"ref": "f0", "address": "urn:q"}]}
	found := rule.findings with input as {"project": {"language": "go"}, "resources": [_queue], "facts": facts}
	some finding in found
	contains(finding.fix, "ApplyT")
}

test_quiet_on_other_resources if {
	count(rule.findings) == 0 with input as {"project": {"language": "go"}, "resources": [_queue], "facts": {}}
}
