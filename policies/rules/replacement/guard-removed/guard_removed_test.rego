package rules.replacement["guard-removed_test"]

import data.rules.replacement["guard-removed"] as rule

db := {"address": "db", "lifecycle": {"protect": false, "retain": false}, "unknown": [{"path": "force_delete"}]}

step := {
	"ref": "db", "address": "db", "action": "update", "changes": [],
	"before": object.union(db, {"catalog": {"id": "aws_db_instance", "holds_data": true}}),
}

judge(patch) := found if {
	steps := [object.union(step, patch)]
	found := rule.findings with input as {"project": {"tool": "opentofu"}, "resources": [db], "steps": steps}
}

edit(path, was, now) := {"changes": [{"path": path, "was": was, "now": now, "certain": true}]}

test_hits[name] if {
	some name, patch in {
		"prevent_destroy": {"action": "same", "before": {"lifecycle": {"protect": true}}},
		"deletion protection": edit("deletion_protection", true, false),
		"left out": edit("deletionProtection", true, null),
		"backups": edit("spec.forProvider.backupRetentionPeriod", 7, 0),
		"versioning": edit("versioning[0].enabled", true, false),
		"force_destroy": edit("force_destroy", null, true),
		"final snapshot": edit("skip_final_snapshot", false, true),
	}
	count(judge(patch)) == 1
}

test_look_alikes[name] if {
	some name, patch in {
		"turned on": edit("deletion_protection", false, true),
		"written out": edit("deletion_protection", null, false),
		"fewer backups": edit("backup_retention_period", 30, 7),
		"a tag": edit("tags.force_destroy", null, "true"),
		"unknown": edit("force_delete", false, true),
		"no data": object.union(edit("force_destroy", false, true), {"before": {"catalog": {"holds_data": false}}}),
		"replaced": object.union(edit("force_destroy", false, true), {"action": "replace"}),
	}
	count(judge(patch)) == 0
}
