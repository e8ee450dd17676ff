package lib.migration_test

_resource(ref) := {
	"ref": ref, "address": `aws_s3_bucket.logs["a"]`, "type": "aws_s3_bucket", "mode": "managed", "physical": null,
	"catalog": {"id": "aws_s3_bucket", "secret_outputs": [], "deletes_first": false},
	"lifecycle": {"protect": false, "retain": false, "create_first": false},
}

# METADATA
# description: A migration of one resource with nothing wrong, and then a patch to its pair.
sample(tool, patch) := {
	"from": {"tool": "opentofu", "path": "old"},
	"to": {"tool": tool, "path": "new", "language": "yaml", "failed": false},
	"obstacles": [],
	"pairs": [object.union(
		{
			"from": _resource("from"), "to": _resource("to"), "departure": "", "configured": "", "doubt": "",
			"expected_type": "", "from_id": "logs", "to_id": "logs", "adopts": true, "other_id": false, "no_import": false,
			"candidates": [], "differences": [], "unignored": [], "unmarked": [],
		},
		patch,
	)],
}
