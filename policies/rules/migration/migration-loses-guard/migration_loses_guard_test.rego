package rules.migration["migration-loses-guard_test"]

import data.lib.migration_test
import data.rules.migration["migration-loses-guard"] as rule

judge(tool, patch) := found if {
	sample := migration_test.sample(tool, patch)
	found := [[finding.ref, object.get(finding, "severity", "")] | some finding in rule.findings] with input as sample
}

protected := {"lifecycle": {"protect": true}}

creates_first := {"lifecycle": {"create_first": true}}

fixed := object.union(creates_first, {"physical": {"name": "logs"}})

test_losses[name] if {
	some name, patch in {
		"protection": {"from": protected},
		"ignored changes": {"unignored": ["tags"]},
		"create_before_destroy": {"from": creates_first},
		"deleting first": {"to": fixed},
		"a secret mark": {"unmarked": ["password"]},
	}
	count(judge("pulumi", patch)) == 1
}

test_look_alikes[name] if {
	some name, [tool, patch] in {
		"still protected": ["pulumi", {"from": protected, "to": protected}],
		"orphaned": ["crossplane", {"from": protected, "to": {"lifecycle": {"retain": true}}}],
		"only observed": ["crossplane", {"from": protected, "to": {"mode": "read"}}],
		"never replaced": ["crossplane", {"from": creates_first}],
		"no fixed name": ["pulumi", {"to": creates_first}],
		"the provider deletes first": ["pulumi", {"to": object.union(fixed, {"catalog": {"deletes_first": true}})}],
	}
	judge(tool, patch) == []
}
