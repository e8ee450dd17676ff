package rules.compositions["scope-mismatch_test"]

import data.rules.compositions["scope-mismatch"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"group": "sqs.aws.upbound.io", "kind": "Queue", "class": "managed", "scope": "Cluster",
	"namespaced_xr": true, "sets_namespace": false,
}

test_suggests_the_namespaced_group if {
	some finding in rule.findings with input.facts.composed_kind as [fact]
	finding.fix == "use the namespaced group sqs.aws.m.upbound.io"
}

test_quiet_on_a_cluster_scoped_xr if {
	given := object.union(fact, {"namespaced_xr": false})
	rule.findings == set() with input.facts.composed_kind as [given]
}

test_quiet_on_an_unknown_scope if {
	given := object.union(fact, {"scope": ""})
	rule.findings == set() with input.facts.composed_kind as [given]
}
