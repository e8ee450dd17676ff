package team.approved_regions_test

import data.team.approved_regions

messages(fields) := [finding.message | some finding in found] if {
	resource := object.union({"ref": "q", "address": "q", "type": "aws_sqs_queue", "mode": "managed"}, fields)
	found := approved_regions.findings with input.resources as [resource]
		with data.settings.approved_regions as ["eu-west-1"]
}

test_other_region if messages({"common": {"region": "us-east-2"}}) == ["q is in us-east-2, which is not approved"]

test_approved_region if messages({"common": {"region": "eu-west-1"}}) == []

test_unknown_region if messages({"common": {"region": null}}) == []

test_global_resource if messages({"common": {}}) == []

test_provider if messages({"type": "pulumi:providers:aws", "common": {"region": "us-east-2"}}) == []
