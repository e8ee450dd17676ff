package rules.secrets["double-ownership_test"]

import data.rules.secrets["double-ownership"] as rule

bucket := {
	"address": "b", "mode": "managed", "uncertain": false, "lifecycle": {"import": false},
	"physical": {"path": "bucket", "name": "logs", "within": []},
	"catalog": {"id": "aws_s3_bucket", "name_scope": "global"}, "provider": {"account": "", "region": "eu-west-1"},
}

project(path, patches) := {
	"path": path, "tool": "opentofu", "reusable": false,
	"resources": [object.union_n(array.concat([bucket, {"ref": path}], patches))],
}

judge(both, second) := found if {
	found := rule.findings with input.projects as [project("a", [both]), project("b", [both, second])]
}

regional := {"catalog": {"name_scope": "region"}, "provider": {"account": "1"}}

test_blames_each_owner if {
	{[finding.ref, finding.severity] | some finding in judge({}, {})} == {["a", "error"], ["b", "error"]}
}

test_known_and_equal_scopes if count(judge(regional, {})) == 2

test_an_import_is_a_note if {
	{finding.severity | some finding in judge({}, {"lifecycle": {"import": true}})} == {"info"}
}

test_look_alikes[name] if {
	some name, patches in {
		"only read": [{}, {"mode": "read"}],
		"another name": [{}, {"physical": {"name": "other"}}],
		"unknown names": [{"physical": {"name": null}}, {}],
		"unknown account": [{"catalog": {"name_scope": "account"}}, {}],
		"unknown parent": [{"physical": {"within": null}}, {}],
		"another region": [regional, {"provider": {"region": "us-east-1"}}],
	}
	count(judge(patches[0], patches[1])) == 0
}
