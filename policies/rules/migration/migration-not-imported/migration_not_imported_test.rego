package rules.migration["migration-not-imported_test"]

import data.lib.migration_test
import data.rules.migration["migration-not-imported"] as rule

judge(tool, patch) := found if {
	sample := migration_test.sample(tool, patch)
	found := [[finding.ref, object.get(finding, "severity", "")] | some finding in rule.findings] with input as sample
}

test_no_import[tool] if {
	some tool in ["opentofu", "pulumi", "crossplane"]
	judge(tool, {"adopts": false}) == [["to", "error"]]
}

test_another_id if count(judge("crossplane", {"other_id": true})) == 1

test_what_cannot_be_imported if judge("pulumi", {"adopts": false, "no_import": true}) == [["to", "warning"]]

test_a_generated_value_is_lost if {
	patch := {"adopts": false, "no_import": true, "from": {"catalog": {"id": "random_pet"}}}
	judge("pulumi", patch) == [["to", "error"]]
}

test_unknown_instances if judge("opentofu", {"adopts": false, "to": {"uncertain": true}}) == [["to", "warning"]]

test_quiet_on_an_import if judge("pulumi", {}) == []

test_quiet_without_a_counterpart if judge("pulumi", {"to": null, "adopts": false}) == []
