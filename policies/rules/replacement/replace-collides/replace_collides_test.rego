package rules.replacement["replace-collides_test"]

import data.rules.replacement["replace-collides"] as rule

group := {
	"ref": "g", "address": "g", "lifecycle": {"create_first_from": ""},
	"physical": {"path": "name", "name": "web"}, "catalog": {"scope_fields": ["vpc_id"]},
}

changed(path) := {"path": path, "forces": true, "certain": true, "cause": ""}

step := {
	"ref": "g", "address": "g", "action": "replace", "certain": true, "create_first": true, "refused": false,
	"trigger": "", "before": group, "changes": [changed("description")],
}

judge(patch) := found if {
	steps := [object.union(step, patch)]
	found := rule.findings with input as {"project": {"tool": "opentofu"}, "resources": [group], "steps": steps}
}

test_blames_the_change if {
	some finding in judge({})
	finding.path == "description"
}

test_an_object_is_overwritten_and_deleted if {
	resources := [object.union(group, {"catalog": {"class": "overwritten"}})]
	found := rule.findings with input as {"project": {"tool": "opentofu"}, "resources": resources, "steps": [step]}
	some finding in found
	contains(finding.message, "will delete it")
}

test_look_alikes[name] if {
	some name, patch in {
		"deletes first": {"create_first": false},
		"uncertain": {"certain": false},
		"in place": {"action": "update"},
		"the name changes": {"changes": [changed("description"), changed("name")]},
		"another scope": {"changes": [changed("vpc_id")]},
		"it had no name": {"before": {"physical": null}},
	}
	count(judge(patch)) == 0
}
