package rules.migration["migration-differs_test"]

import data.lib.migration_test
import data.rules.migration["migration-differs"] as rule

judge(tool, patch) := found if {
	sample := migration_test.sample(tool, patch)
	found := [[finding.ref, object.get(finding, "severity", "")] | some finding in rule.findings] with input as sample
}

differs(patch) := {"differences": [object.union(
	{"path": "a", "from_path": "a", "from": "1", "to": "2", "auto_named": false, "forces": false, "default_tags": []},
	patch,
)]}

test_an_update_warns if judge("pulumi", differs({})) == [["to", "warning"]]

test_a_replacement_is_an_error[tool] if {
	some tool in ["opentofu", "pulumi", "crossplane"]
	judge(tool, differs({"forces": true})) == [["to", "error"]]
}

test_auto_naming if judge("pulumi", differs({"auto_named": true, "to": "", "forces": true})) == [["to", "error"]]

test_lost_default_tags_are_named if {
	sample := migration_test.sample("pulumi", differs({"default_tags": ["Owner", "Team"]}))
	some finding in rule.findings with input as sample
	endswith(finding.message, "provider: Owner, Team")
	contains(finding.fix, "aws:defaultTags")
}

test_quiet_on_equal_inputs if judge("pulumi", {}) == []
