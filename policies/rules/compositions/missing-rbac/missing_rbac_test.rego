package rules.compositions["missing-rbac_test"]

import data.rules.compositions["missing-rbac"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"group": "batch", "kind": "Job", "plural": "jobs", "class": "builtin",
}

role(verbs) := [{"kind": "cluster_role", "name": "jobs", "inputs": {"rules": [
	{"apiGroups": ["batch"], "resources": ["*"], "verbs": verbs},
]}}]

test_reading_is_not_enough if {
	roles := role(["get", "list", "watch"])
	count(rule.findings) == 1 with input as {"facts": {"composed_kind": [fact]}, "declarations": roles}
}

test_quiet_with_a_role if {
	roles := role(["*"])
	rule.findings == set() with input as {"facts": {"composed_kind": [fact]}, "declarations": roles}
}

test_quiet_on_a_default_kind if {
	given := object.union(fact, {"group": "apps", "plural": "deployments"})
	rule.findings == set() with input.facts.composed_kind as [given]
}

test_quiet_on_a_managed_resource if {
	given := object.union(fact, {"class": "managed"})
	rule.findings == set() with input.facts.composed_kind as [given]
}
