package rules.replacement["destroys-data_test"]

import data.rules.replacement["destroys-data"] as rule

step := {
	"ref": "db", "address": "db", "action": "replace", "certain": true, "successor": "", "trigger": "", "note": "",
	"before": {"address": "db", "uncertain": false, "catalog": {"holds_data": true}, "lifecycle": {"retain": false}},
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

test_an_edit_that_may_force_is_a_warning if {
	some finding in judge({"certain": false, "changes": [{"path": "key", "forces": true, "certain": false, "cause": ""}]})
	finding.severity == "warning"
}

test_an_uncertain_cascade_is_a_note if {
	some finding in judge({"certain": false, "changes": [{"path": "key", "forces": true, "certain": false, "cause": "k"}]})
	finding.severity == "info"
}

resized(listed) := {
	"action": "update", "certain": false, "before": {"catalog": {"may_force_new": listed}},
	"changes": [{"path": "disk[0].size", "forces": false, "may_force": true, "certain": true, "cause": ""}],
}

test_an_update_that_may_be_a_replacement if {
	{finding.severity | some finding in judge(resized(["disk.size"]))} == {"warning"}
}

test_an_update_of_a_type_that_was_not_probed if count(judge(resized([]))) == 0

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
