package rules.migration["migration-blocked_test"]

import data.rules.migration["migration-blocked"] as rule

judge(obstacles) := found if {
	found := {[finding.ref, finding.severity] | some finding in rule.findings} with input as {"obstacles": obstacles}
}

obstacle(ref, blocks) := {"ref": ref, "topic": "language", "message": "m", "fix": "f", "blocks": blocks}

test_what_no_release_takes_is_an_error if judge([obstacle("a", true)]) == {["a", "error"]}

test_what_some_release_takes_warns if judge([obstacle("a", false)]) == {["a", "warning"]}

test_quiet_without_obstacles if judge([]) == set()
