package rules.replacement["protected-change_test"]

import data.rules.replacement["protected-change"] as rule

step := {
	"ref": "db", "action": "delete", "certain": true, "refused": true, "trigger": "",
	"before": {"address": "db"}, "changes": [],
}

judge(patch) := found if {
	steps := [object.union(step, patch)]
	found := rule.findings with input as {"project": {"tool": "opentofu"}, "resources": [], "steps": steps}
}

test_refused_deletion if {
	some finding in judge({})
	contains(finding.fix, "prevent_destroy")
}

test_look_alikes[name] if {
	some name, patch in {
		"unprotected": {"refused": false},
		"uncertain": {"certain": false},
		"in place": {"action": "update"},
	}
	count(judge(patch)) == 0
}
