package rules.gate["unused-ignore_test"]

import data.rules.gate["unused-ignore"] as rule

comment := {
	"ref": "c", "rule": "fixed-name", "nearest": "fixed-name",
	"known": true, "has_reason": true, "used": false, "rule_ran": true,
}

fixes(patch) := {finding.fix | some finding in found} if {
	found := rule.findings with input.facts.ignore_comment as [object.union(comment, patch)]
}

test_unused if fixes({}) == {"remove it, or put it directly above the statement that it is for"}

test_misspelt if fixes({"known": false, "rule": "fixed-nam"}) == {"write fixed-name"}

test_no_reason if fixes({"has_reason": false}) == {"write why after the rule: iac-advisor:ignore fixed-name REASON"}

test_used if count(fixes({"used": true})) == 0

test_the_rule_did_not_see_everything if count(fixes({"rule_ran": false})) == 0
