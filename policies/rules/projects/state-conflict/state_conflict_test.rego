package rules.projects["state-conflict_test"]

import data.rules.projects["state-conflict"] as rule

_shared(state, others) := finding if {
	some finding in rule.findings with input.facts.shared_state as [{"ref": "f", "state": state, "others": others}]
}

_changed(former, state) := finding if {
	some finding in rule.findings with input.facts.changed_state as [{"ref": "f", "former": former, "state": state}]
}

test_names_the_other_root if startswith(_shared("s3: b/k", ["dns"]).message, "dns has the same state (s3: b/k):")

test_counts_further_roots if startswith(_shared("", ["a", "b", "c"]).message, "a and 2 more have the same state:")

test_a_new_address_is_a_warning if _changed("s3: b/k", "s3: b/l").severity == "warning"

test_names_both_addresses if contains(_changed("s3: b/k", "s3: b/l").message, "from s3: b/k to s3: b/l,")

test_an_address_may_be_withheld if contains(_changed("", "s3: b/l").message, "changes, so")

test_quiet_without_a_fact if count(rule.findings) == 0 with input.facts as {}
