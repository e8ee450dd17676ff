package rules.replacement["disruptive-change_test"]

import data.rules.replacement["disruptive-change"] as rule

step := {
	"ref": "g", "address": "g", "action": "replace", "certain": true, "refused": false, "create_first": false,
	"successor": "", "trigger": "", "changes": [{"path": "description", "forces": true, "certain": true, "cause": ""}],
	"before": {
		"address": "g", "catalog": {"id": "aws_security_group", "class": "", "holds_data": false},
		"lifecycle": {"retain": false}, "provider": {"name": "aws"},
	},
}

user := {"address": "u", "action": "update", "changes": [{"cause": "g"}]}

resources := [{"address": "u", "dependency_lists": [["g"]]}]

judge(patch, others) := found if {
	steps := array.concat([object.union(step, patch)], others)
	found := rule.findings with input as {"project": {"tool": "opentofu"}, "resources": resources, "steps": steps}
}

network := {"before": {"catalog": {"class": "network"}}}

test_a_network_is_reported_once if count(judge(network, [user])) == 1

test_a_deleted_network if count(judge(object.union(network, {"action": "delete", "changes": []}), [])) == 1

test_a_user_of_its_id if {
	some finding in judge({"before": {"catalog": {"id": "aws_iam_policy"}}}, [user])
	contains(finding.message, "while u still uses it")
}

test_a_user_of_its_name if count(judge({}, [{"address": "u", "action": "same", "changes": []}])) == 1

test_nothing_uses_it if count(judge({}, [])) == 0

test_its_user_is_replaced_too if count(judge({}, [object.union(user, {"action": "replace"})])) == 0

test_look_alikes[name] if {
	some name, patch in {
		"created first": {"create_first": true},
		"uncertain": {"certain": false},
		"protected": {"refused": true},
		"renamed": {"successor": "h"},
		"holds data": {"before": {"catalog": {"holds_data": true}}},
		"a revision": {"before": {"catalog": {"id": "aws_ecs_task_definition"}}},
		"only in the state": {"before": {"provider": {"name": "random"}}},
	}
	count(judge(patch, [user])) == 0
}

test_a_component_whose_plugin_did_not_run if {
	component := {"action": "delete", "before": {"catalog": null, "details": {"opaque": true}}}
	count(judge(object.union(component, {"successor": "h"}), [])) == 0
	count(judge(object.union(component, {"before": {"details": {"opaque": false}}}), [])) == 0
	some finding in judge(component, [])
	contains(finding.message, "with all that it holds")
}
