package rules.replacement["rename-recreates_test"]

import data.rules.replacement["rename-recreates"] as rule

_between_roots(changes) := found if {
	moved := {
		"ref": "f", "address": "aws_iam_role.ci", "project": "core", "former": "aws_iam_role.old[0]",
		"departure": "forget", "imported": true, "id": "ci", "wrong_id": false, "imported_as": "",
		"forcing": [], "holds_data": false, "named": true,
	}
	found := [finding | some finding in rule.findings with input.facts.moved_resource as [object.union(moved, changes)]]
}

test_quiet_on_a_resource_that_is_forgotten_and_imported if _between_roots({}) == []

test_a_forgotten_resource_needs_an_import if {
	[finding] := _between_roots({"imported": false})
	finding.severity == "error"
	contains(finding.fix, `id = "ci"`)
}

test_an_id_stays_text_in_the_import_block if {
	contains(_between_roots({"imported": false, "id": "logs/${day}"})[0].fix, `id = "logs/$${day}"`)
}

test_an_orphan_may_have_been_merged_by_hand if {
	_between_roots({"imported": false, "departure": "orphan"})[0].severity == "warning"
}

test_names_the_wrong_target if {
	contains(_between_roots({"imported": false, "imported_as": "aws_iam_role.cd"})[0].message, "target aws_iam_role.cd")
}

test_a_wrong_id if _between_roots({"wrong_id": true})[0].cause == ["wrong id"]

test_an_import_of_what_is_destroyed if {
	contains(_between_roots({"departure": "delete"})[0].fix, "from = aws_iam_role.old\n")
}

test_an_import_of_what_is_kept if _between_roots({"departure": "keep"})[0].severity == "warning"

test_a_replacement_on_the_way if _between_roots({"forcing": ["path"]})[0].cause == ["replaced"]

test_a_loss_of_data_is_left_to_its_own_rule if {
	_between_roots({"departure": "delete", "forcing": ["path"], "holds_data": true}) == []
}

test_quiet_on_a_deletion_and_a_creation if _between_roots({"departure": "delete", "imported": false}) == []
