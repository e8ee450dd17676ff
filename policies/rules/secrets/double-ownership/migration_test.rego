package rules.secrets["double-ownership_test"]

import data.lib.migration_test
import data.rules.secrets["double-ownership"] as rule

judge_migration(tool, patch) := found if {
	sample := migration_test.sample(tool, patch)
	found := rule.findings with input as sample
}

test_crossplane_manages_too_early if count(judge_migration("crossplane", {})) == 1

test_look_alikes_in_a_migration[name] if {
	some name, [tool, patch] in {
		"only observed": ["crossplane", {"to": {"mode": "read"}}],
		"forgotten": ["crossplane", {"departure": "forget"}],
		"another object": ["crossplane", {"other_id": true}],
		"runs when asked": ["pulumi", {}],
	}
	count(judge_migration(tool, patch)) == 0
}
