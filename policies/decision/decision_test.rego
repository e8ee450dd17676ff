package decision_test

import data.decision

choices := {
	"changed_by": ["one-team", "many-teams", "product"],
	"plan_review": ["required", "optional"],
	"drift": ["ignored", "detected", "reverted"],
	"production_cluster": [true, false],
	"needs_program_logic": [true, false],
	"configures_hosts": [true, false],
}

# Answers that make no row apply.
quiet := {
	"changed_by": "one-team",
	"plan_review": "optional",
	"drift": "detected",
	"production_cluster": true,
	"needs_program_logic": false,
	"configures_hosts": false,
}

decide(group) := result if {
	defaults := {"choices": choices, "answers": {}, "current": [], "languages": [], "unknown_providers": {}}
	result := decision.result with input as object.union(defaults, group)
}

answered(current, answers) := decide({"current": current, "answers": object.union(quiet, answers)})

ids(entries) := [entry.id | some entry in entries]

test_each_signal_points_to_its_tool[id] if {
	some id, [answers, tool] in {
		"inside-servers": [{"configures_hosts": true}, "ansible"],
		"many-teams": [{"changed_by": "many-teams"}, "crossplane"],
		"drift-reverted": [{"drift": "reverted"}, "crossplane"],
		"program-logic": [{"needs_program_logic": true}, "pulumi"],
		"product-creates-stacks": [{"changed_by": "product"}, "pulumi"],
		"default-opentofu": [{}, "opentofu"],
	}
	result := answered([], answers)
	[result.recommendation, ids(result.signals), result.keep, result.missing] == [tool, [id], false, set()]
}

test_the_current_tool_is_kept_when_nothing_points_away[tool] if {
	some tool in ["opentofu", "pulumi", "crossplane"]
	result := answered([tool], {})
	[result.recommendation, ids(result.signals), result.keep] == [tool, ["keep-current"], true]
}

test_a_signal_for_the_current_tool_keeps_it if {
	result := answered(["pulumi"], {"needs_program_logic": true})
	[ids(result.signals), result.keep] == [["program-logic"], true]
}

test_two_current_tools_are_both_kept if {
	result := answered(["pulumi", "opentofu"], {})
	[result.recommendation, result.keep] == ["split", true]
}

test_a_current_tool_that_is_ruled_out_is_not_kept if {
	result := answered(["crossplane"], {"production_cluster": false})
	[result.recommendation, ids(result.ruled_out), result.keep] == ["opentofu", ["no-production-cluster"], false]
}

test_a_product_keeps_hcl_that_needs_no_logic if {
	ids(answered(["opentofu"], {"changed_by": "product"}).signals) == ["product-runs-hcl"]
	answered(["opentofu"], {"changed_by": "product", "needs_program_logic": true}).recommendation == "pulumi"
}

test_work_inside_servers_outranks_the_other_signals if {
	answered([], {"configures_hosts": true, "needs_program_logic": true}).recommendation == "ansible"
}

test_two_allowed_tools_split_with_a_cut if {
	result := answered([], {"drift": "reverted", "needs_program_logic": true})
	[result.recommendation, result.tools] == ["split", ["crossplane", "pulumi"]]
	result.cut[0] == {"tool": "crossplane", "part": "the resources whose drift must be reverted"}
}

test_each_signal_for_an_excluded_tool_is_one_conflict if {
	answers := {"changed_by": "many-teams", "drift": "reverted", "plan_review": "required", "production_cluster": false}
	result := answered(["opentofu"], answers)
	[result.recommendation, ids(result.conflicts)] == ["opentofu", ["many-teams", "drift-reverted"]]
	contains(result.conflicts[0].change, "on call")
	contains(result.conflicts[0].change, "in place of a plan")
	contains(result.conflicts[1].meanwhile, "schedule")
}

test_no_answers_decide_nothing[tool] if {
	some tool in ["opentofu", "pulumi", "crossplane"]
	result := decide({"current": [tool]})
	[result.recommendation, result.keep, result.signals, result.leaning] == ["undecided", false, [], [tool]]
	result.missing == object.keys(choices)
}

test_an_answer_that_cannot_matter_is_not_missing if {
	answers := object.remove(object.union(quiet, {"plan_review": "required"}), ["drift", "production_cluster"])
	result := decide({"current": ["opentofu"], "answers": answers})
	[result.recommendation, result.missing] == ["opentofu", set()]
}

test_crossplane_waits_for_what_could_rule_it_out if {
	answers := object.remove(object.union(quiet, {"drift": "reverted"}), ["production_cluster"])
	result := decide({"answers": answers})
	[result.recommendation, result.leaning, result.missing] == ["undecided", ["crossplane"], {"production_cluster"}]
}

test_a_result_stands_when_open_answers_can_only_add_to_it if {
	result := decide({"answers": {"needs_program_logic": true}})
	result.recommendation == "pulumi"
	"drift" in result.missing
}

test_the_single_answers_that_would_change_a_result if {
	result := answered(["opentofu"], {"drift": "reverted", "production_cluster": false})
	{[change.key, change.value, change.recommendation] | some change in result.would_change} == {
		["production_cluster", true, "crossplane"],
		["needs_program_logic", true, "pulumi"],
		["configures_hosts", true, "ansible"],
	}
}

test_the_first_language_that_pulumi_runs_is_picked if {
	result := decide({"languages": ["Ruby", "C#", "python"]})
	[result.pulumi_language, result.caveats] == ["csharp", []]
}

test_caveats_name_their_tool if {
	result := decide({
		"answers": {"plan_review": "required"},
		"languages": ["ruby"],
		"unknown_providers": {"opentofu": [], "pulumi": ["rack"], "crossplane": ["rack"]},
	})
	[[caveat.id, caveat.tool] | some caveat in result.caveats] == [
		["no-pulumi-language", "pulumi"],
		["no-known-provider", "pulumi"],
	]
}
