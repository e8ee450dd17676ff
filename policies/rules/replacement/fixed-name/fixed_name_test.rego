package rules.replacement["fixed-name_test"]

import data.rules.replacement["fixed-name"] as rule

role := {
	"ref": "r", "address": "aws_iam_role.ci", "mode": "managed",
	"lifecycle": {"create_first": true, "create_first_from": ""},
	"physical": {"path": "name", "name": "ci"},
	"catalog": {"id": "aws_iam_role", "prefix_field": "name_prefix", "deletes_first": true, "auto_named": true},
}

judge(tool, patch) := found if {
	resources := [object.union(role, patch)]
	found := rule.findings with input as {"project": {"tool": tool, "language": "python"}, "resources": resources}
}

test_suggests_the_prefix if {
	some finding in judge("opentofu", {})
	finding.fix == `use name_prefix = "ci-"`
	contains(finding.message, "will fail")
}

test_the_prefix_fits if {
	some finding in judge("opentofu", {"physical": {"name": "shop-frontend"}, "catalog": {"id": "aws_lb_target_group"}})
	finding.fix == `use name_prefix = "shop-"`
}

test_names_the_dependent_that_passes_it_on if {
	some finding in judge("opentofu", {"lifecycle": {"create_first_from": "aws_lambda_function.api"}})
	finding.related[0].ref == "aws_lambda_function.api"
}

test_an_inherited_order_is_a_warning_where_an_edit_replaces[name] if {
	inherited := {"lifecycle": {"create_first_from": "aws_ecs_service.api", "replace_triggers": []}}
	some name, row in {
		"only its name": [{}, "info"],
		"a field is set": [{"details": {"sets_force_new": true}}, "warning"],
		"it holds data": [{"details": {"sets_force_new": true}, "catalog": {"holds_data": true}}, "info"],
		"a trigger": [{"lifecycle": {"replace_triggers": [{"address": "a.b"}]}}, "warning"],
		"its own order": [{"lifecycle": {"create_first_from": ""}}, "warning"],
		"versioned": [{"lifecycle": {"create_first_from": ""}, "catalog": {"scope_fields": ["version"]}}, "info"],
	}
	[finding.severity | some finding in judge("opentofu", object.union(inherited, row[0]))] == [row[1]]
}

test_a_provider_that_deletes_first_means_an_outage if {
	some finding in judge("pulumi", {})
	contains(finding.message, "outage")
	contains(finding.fix, "delete_before_replace=True")
}

test_an_option_that_replaces_creates_first if {
	some finding in judge("pulumi", {"lifecycle": {"replace_on_changes": ["path"]}})
	contains(finding.message, "will fail")
}

test_look_alikes[name] if {
	some name, patch in {
		"default order": {"lifecycle": {"create_first": false}},
		"no name": {"physical": null},
		"random name": {"physical": {"name": null}},
		"only read": {"mode": "read"},
	}
	count(judge("opentofu", patch)) == 0
}
