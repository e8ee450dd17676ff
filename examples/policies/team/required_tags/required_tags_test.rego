package team.required_tags_test

import data.team.required_tags

messages(fields) := [finding.message | some finding in found] if {
	resource := object.union({"ref": "q", "address": "q", "mode": "managed", "taggable": true}, fields)
	found := required_tags.findings with input.resources as [resource]
		with data.settings.required_tags as ["owner", "cost-center"]
}

test_no_tags if messages({"common": {"tags": {}}}) == ["q lacks these tags: owner, cost-center"]

test_empty_value if messages({"common": {"tags": {"owner": "", "cost-center": "7"}}}) == ["q lacks these tags: owner"]

test_any_case if messages({"common": {"tags": {"Owner": "web", "Cost-Center": "7"}}}) == []

test_unknown_value if messages({"common": {"tags": {"owner": null, "cost-center": "7"}}}) == []

test_unknown_keys if messages({"common": {"tags": null}}) == []

test_type_without_tags if messages({"taggable": false, "common": {}}) == []

test_resource_that_is_only_read if messages({"mode": "read", "common": {"tags": {}}}) == []

test_reusable_module if messages({"common": {"tags": {}}}) == [] with input.project.reusable as true
