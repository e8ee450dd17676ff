package rules.replacement["change-refused_test"]

import data.rules.replacement["change-refused"] as rule

shrinks := {"path": "allocated_storage", "certain": true, "refusal": "RDS cannot shrink storage"}

step := {
	"ref": "db", "action": "update", "certain": true, "refused": true, "before": {"address": "db"},
	"changes": [{"path": "tags.team", "certain": true, "refusal": ""}, shrinks],
}

judge(patch) := found if {
	steps := [object.union(step, patch)]
	found := rule.findings with input as {"project": {"tool": "opentofu"}, "steps": steps}
}

test_blames_the_refused_field_alone if {
	{finding.path | some finding in judge({})} == {"allocated_storage"}
}

test_gives_the_reason if {
	some finding in judge({})
	endswith(finding.message, "RDS cannot shrink storage")
}

test_look_alikes[name] if {
	some name, patch in {
		"a replacement": {"action": "replace"},
		"an uncertain step": {"certain": false},
		"an accepted update": {"refused": false},
		"a value that may be the same": {"changes": [object.union(shrinks, {"certain": false})]},
	}
	count(judge(patch)) == 0
}
