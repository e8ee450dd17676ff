package rules.replacement["destroys-data_test"]

import data.rules.replacement["destroys-data"] as rule

step := {
	"ref": "db", "address": "db", "action": "replace", "certain": true, "successor": "", "trigger": "", "note": "",
	"before": {"address": "db", "catalog": {"holds_data": true}, "lifecycle": {"retain": false}},
	"changes": [
		{"path": "size", "forces": false, "certain": true, "cause": ""},
		{"path": "encrypted", "forces": true, "certain": true, "cause": ""},
	],
}

judge(patch) := found if {
	steps := [object.union(step, patch)]
	found := rule.findings with input as {"project": {"tool": "pulumi"}, "resources": [], "steps": steps}
}

test_blames_the_change_that_forces if {
	some finding in judge({})
	[finding.path, finding.severity] == ["encrypted", "error"]
}

test_deletion if {
	some finding in judge({"action": "delete", "changes": []})
	contains(finding.fix, "retainOnDelete")
}

test_uncertain_is_no_error if {
	some finding in judge({"certain": false})
	finding.severity == "info"
}

test_look_alikes[name] if {
	some name, patch in {
		"forgotten": {"action": "forget"},
		"renamed": {"successor": "other"},
		"retained": {"before": {"lifecycle": {"retain": true}}},
		"holds no data": {"before": {"catalog": {"holds_data": false}}},
		"not in the catalog": {"before": {"catalog": null}},
	}
	count(judge(patch)) == 0
}
