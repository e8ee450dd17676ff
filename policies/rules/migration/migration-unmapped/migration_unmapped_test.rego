package rules.migration["migration-unmapped_test"]

import data.lib.migration_test
import data.rules.migration["migration-unmapped"] as rule

judge(tool, patch) := found if {
	sample := migration_test.sample(tool, patch)
	found := [[finding.ref, object.get(finding, "severity", "")] | some finding in rule.findings] with input as sample
}

test_no_counterpart if judge("pulumi", {"to": null}) == [["from", "error"]]

test_several_counterparts if {
	judge("pulumi", {"to": null, "doubt": "a gap", "candidates": [{"ref": "a", "address": "a"}]}) == [["from", "error"]]
}

test_a_doubt_lowers_it if judge("pulumi", {"to": null, "doubt": "a gap"}) == [["from", "warning"]]

test_quiet_on_a_pair if judge("pulumi", {}) == []

test_leaves_a_deletion_to_its_own_rule if judge("pulumi", {"to": null, "departure": "delete"}) == []

test_quiet_when_the_target_failed if {
	sample := object.union(migration_test.sample("pulumi", {"to": null}), {"to": {"failed": true}})
	count(rule.findings) == 0 with input as sample
}
