package rules.migration["migration-source-destroys_test"]

import data.lib.migration_test
import data.rules.migration["migration-source-destroys"] as rule

judge(patch) := found if {
	sample := migration_test.sample("pulumi", patch)
	found := rule.findings with input as sample
}

test_a_deletion_gets_its_removed_block if {
	some finding in judge({"departure": "delete"})
	contains(finding.fix, "from = aws_s3_bucket.logs\n")
}

test_a_deletion_without_a_counterpart if count(judge({"departure": "delete", "to": null})) == 1

test_quiet_when_forgotten if count(judge({"departure": "forget"})) == 0

test_quiet_while_it_stays if count(judge({})) == 0
