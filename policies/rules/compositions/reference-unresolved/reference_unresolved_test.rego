package rules.compositions["reference-unresolved_test"]

import data.rules.compositions["reference-unresolved"] as rule

reference := {
	"ref": "f", "resource": "subnet", "xr": "Network/shop", "made_up": false,
	"name": "tier=core", "field": "", "kind": "", "choices": [], "nearest": "",
}

judged(details) := finding if {
	some finding in rule.findings with input.facts.unresolved_reference as [object.union(reference, details)]
}

test_what_may_live_elsewhere_is_a_warning[what] if {
	some what, severity in {
		"function": "error", "selector": "error", "connection-key": "error",
		"provider": "warning", "provider-config": "warning",
	}
	judged({"what": what}).severity == severity
}

test_says_what_a_selector_wants[wanted] if {
	some wanted, details in {
		"a resource with the labels tier=core,": {},
		"of the kind VPC,": {"kind": "VPC", "name": ""},
		"of the kind VPC with the labels tier=core": {"kind": "VPC"},
	}
	contains(judged(object.union({"what": "selector"}, details)).message, wanted)
}

test_offers_what_there_is if {
	judged({"what": "connection-key", "choices": ["url", "uri"], "nearest": "url"}).fix == `did you mean "url"?`
	endswith(judged({"what": "connection-key", "choices": ["id", "url"]}).fix, "or use id or url")
}

test_only_a_selector_depends_on_the_xr if {
	count(judged({"what": "selector"}).related) == 1
	judged({"what": "function"}).related == []
}
