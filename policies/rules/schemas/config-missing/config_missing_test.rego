package rules.schemas["config-missing_test"]

import data.rules.schemas["config-missing"] as rule

_unset(set_in, nearest) := {"facts": {"unset_config": [{
	"ref": "f0", "key": "shop:team", "stack": "prod",
	"set_in": set_in, "nearest": nearest,
}]}}

test_names_the_stacks if {
	some finding in rule.findings with input as _unset(["dev", "qa"], "")
	contains(finding.message, "stack prod will fail")
	endswith(finding.message, "set for dev, qa")
}

test_quiet_on_a_key_that_no_stack_sets if {
	count(rule.findings) == 0 with input as _unset([], "")
}

test_names_a_misspelt_key if {
	some finding in rule.findings with input as _unset([], "shop:taem")
	contains(finding.message, `but sets "shop:taem"`)
}
