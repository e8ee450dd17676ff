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
	defaults := {
		"choices": choices, "answers": {}, "current": [], "languages": [], "unknown_providers": {},
		"evidence": {}, "holds_cluster": false, "counterparts": {},
	}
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

test_cloud_resources_stay_when_ansible_takes_the_work_inside_servers if {
	result := answered(["pulumi"], {"configures_hosts": true})
	[result.tools, ids(result.signals)] == [["ansible", "pulumi"], ["inside-servers", "cloud-resources-stay"]]
}

counted(known, unknown) := {"known": known, "unknown": unknown, "lack": "it lacks some", "providers": "rack"}

scanned(current, answers, facts) := decide(object.union(facts, {
	"current": current,
	"answers": object.union(quiet, answers),
}))

test_no_move_goes_to_a_tool_that_lacks_most_counterparts[tool] if {
	some tool, answers in {"crossplane": {"drift": "reverted"}, "pulumi": {"needs_program_logic": true}}
	result := scanned(["opentofu"], answers, {"counterparts": {tool: counted(2, 3)}})
	[result.recommendation, ids(result.ruled_out)] == ["opentofu", ["no-counterpart"]]
	contains(result.conflicts[0].change, "rack")
	scanned(["opentofu"], answers, {"counterparts": {tool: counted(3, 3)}}).recommendation == tool
}

test_a_scan_alone_gives_no_verdict if {
	result := decide({"current": ["pulumi"], "counterparts": {"crossplane": counted(0, 1)}})
	[result.recommendation, "drift" in result.missing] == ["undecided", true]
}

test_a_bar_moves_nothing_out_of_the_barred_tool if {
	facts := {"counterparts": {"crossplane": counted(1, 9)}}
	scanned(["opentofu", "crossplane"], {"drift": "reverted"}, facts).keep
}

test_a_tool_that_is_ruled_out_stays_when_opentofu_is_barred if {
	result := scanned(["crossplane"], {"plan_review": "required"}, {"counterparts": {"opentofu": counted(0, 1)}})
	[result.recommendation, ids(result.signals)] == ["crossplane", ["nowhere-to-move"]]
}

test_a_cluster_stays_out_of_the_control_plane if {
	answers := {"changed_by": "many-teams"}
	mixed := scanned(["pulumi"], answers, {"holds_cluster": true, "counterparts": {"crossplane": counted(1, 0)}})
	mixed.cut[1] == {"tool": "pulumi", "part": "the cluster and the network under it"}
	alone := scanned(["pulumi"], answers, {"holds_cluster": true, "counterparts": {"crossplane": counted(0, 0)}})
	[alone.keep, ids(alone.conflicts), ids(alone.ruled_out)] == [true, ["many-teams"], ["only-cluster"]]
}

test_evidence_gives_a_leaning_and_yields_to_an_answer if {
	facts := {"current": ["opentofu"], "evidence": {"needs_program_logic": true}}
	[decide(facts).recommendation, decide(facts).leaning] == ["undecided", ["pulumi"]]
	decide(object.union(facts, {"answers": {"needs_program_logic": false}})).leaning == ["opentofu"]
}

test_each_answer_to_an_open_question_leads_somewhere if {
	result := decide({"current": ["opentofu"], "counterparts": {"pulumi": counted(0, 1)}})
	found := {[lead.key, lead.value, lead.effect, lead.tool] | some lead in result.leads}
	every wanted in {
		["changed_by", "one-team", "none", ""],
		["changed_by", "many-teams", "points-to", "crossplane"],
		["changed_by", "product", "conflict", "pulumi"],
		["plan_review", "required", "rules-out", "crossplane"],
		["plan_review", "optional", "allows", "crossplane"],
	} {
		wanted in found
	}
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
		["configures_hosts", true, "split"],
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
