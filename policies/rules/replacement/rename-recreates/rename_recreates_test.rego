package rules.replacement["rename-recreates_test"]

import data.rules.replacement["rename-recreates"] as rule

step := {
	"address": "a.old", "action": "delete", "certain": true, "successor": "a.new",
	"move": {"module": "", "from": "a.old", "to": "a.new"},
	"before": {"ref": "base", "address": "a.old", "type": "a", "name": "old", "catalog": {"holds_data": true}},
}

judge(tool, patch) := found if {
	renamed := object.union(step, patch)
	found := rule.findings with input as {
		"project": {"tool": tool, "language": "python"},
		"resources": [{"address": renamed.successor, "type": "a", "name": "new", "physical": {"name": "logs"}}],
		"declarations": [{"ref": "call", "kind": "module", "name": "module.new"}],
		"steps": [renamed],
	}
}

test_gives_the_moved_block if {
	some finding in judge("opentofu", {})
	finding.severity == "error"
	endswith(finding.fix, "moved {\n  from = a.old\n  to   = a.new\n}")
}

test_blames_a_renamed_module_call if {
	some finding in judge("opentofu", {"move": {"from": "module.old", "to": "module.new"}})
	finding.ref == "call"
}

test_a_shifted_index_gets_for_each if {
	some finding in judge("opentofu", {"address": "a.b[2]", "before": {"address": "a.b[2]"}, "successor": "a.b[1]"})
	contains(finding.fix, "from = a.b[2]\n  to   = a.b[\"logs\"]")
}

test_a_key_stays_text_in_the_moved_block if {
	some finding in rule.findings with input as {
		"project": {"tool": "opentofu"},
		"resources": [{"address": "a.b[1]", "physical": {"name": "logs-${day}"}}],
		"steps": [object.union(step, {"address": "a.b[2]", "before": {"address": "a.b[2]"}, "successor": "a.b[1]"})],
	}
	contains(finding.fix, `a.b["logs-$${day}"]`)
}

test_gives_the_alias_for_a_new_parent if {
	some finding in judge("pulumi", {"before": {"address": "urn:s::p::a::old"}, "successor": "urn:s::p::c$a::new"})
	contains(finding.fix, `pulumi.Alias(name="old", parent=pulumi.ROOT_STACK_RESOURCE)`)
}

test_without_data_it_is_a_warning if {
	some finding in judge("crossplane", {"before": {"catalog": null}})
	finding.severity == "warning"
}

test_look_alikes[name] if {
	some name, patch in {"no successor": {"successor": ""}, "uncertain": {"certain": false}}
	count(judge("opentofu", patch)) == 0
}

test_an_unread_module_is_judged_by_its_names[source] if {
	some source, severity in {"acme/rds/aws": "error", "acme/label/null": "warning"}
	call := {
		"ref": "call", "address": "module.b", "former": "module.a", "source": source,
		"module": "", "from": "module.a", "to": "module.b",
	}
	some finding in rule.findings with input as {"steps": [], "facts": {"renamed_module": [call]}}
	finding.severity == severity
	endswith(finding.fix, "from = module.a\n  to   = module.b\n}")
}

_pulumi(before, after, steps) := found if {
	common := {"type": "a", "provider": {"name": "aws"}, "dependency_lists": [["urn:bucket"]]}
	old := object.union_n([common, {"ref": "base", "address": "urn:old", "name": "old"}, before])
	renamed := {"address": "urn:old", "action": "delete", "certain": true, "successor": "urn:new", "before": old}
	found := rule.findings with input as {
		"project": {"tool": "pulumi", "language": "yaml"},
		"resources": [object.union_n([common, {"address": "urn:new", "name": "new"}, after])],
		"steps": array.concat([renamed], steps),
	}
}

_named(name) := {"physical": {"name": name, "within": []}}

_policy := {"catalog": {"class": "overwritten", "name_field": ""}}

test_a_kept_name_collides_in_pulumi if {
	some finding in _pulumi(_named("ci"), _named("ci"), [])
	finding.severity == "error"
	endswith(finding.message, `while "ci" still exists`)
}

test_another_name_or_region_does_not_collide if {
	elsewhere := object.union(_named("ci"), {"provider": {"region": "eu-west-1"}})
	every after in [_named("cd"), elsewhere] {
		{finding.severity | some finding in _pulumi(_named("ci"), after, [])} == {"warning"}
	}
}

test_a_policy_is_written_and_then_deleted if {
	some finding in _pulumi(_policy, _policy, [])
	finding.severity == "error"
	contains(finding.message, "will remove it")
}

test_the_policy_of_a_new_bucket_is_another_object if {
	created := [{"address": "urn:bucket", "action": "create", "successor": ""}]
	{finding.severity | some finding in _pulumi(_policy, _policy, created)} == {"warning"}
}

test_a_component_takes_its_children_along if {
	some finding in _pulumi({"mode": "component"}, {}, [])
	contains(finding.message, "with all that it holds")
}
