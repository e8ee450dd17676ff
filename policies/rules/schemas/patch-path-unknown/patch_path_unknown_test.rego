package rules.schemas["patch-path-unknown_test"]

import data.rules.schemas["patch-path-unknown"] as rule

patch := {
	"ref": "f", "kind": "Cache", "path": "spec.node", "access": "read", "required": false, "legacy": false,
	"known": "spec", "known_type": "object", "choices": "nodes", "nearest": "", "target": "t",
}

test_says_what_will_happen[effect] if {
	some effect, details in {
		"silently do nothing": {},
		"never find its value": {"required": true},
		"fail once spec is set": {"known_type": "array"},
		"will fail": {"access": "write"},
		"drop what this patch writes": {"access": "write", "legacy": true},
	}
	some finding in rule.findings with input.facts.unknown_patch_path as [object.union(patch, details)]
	endswith(finding.message, effect)
}

test_only_a_write_stands_for_the_rendered_field if {
	findings := rule.findings with input.facts.unknown_patch_path as [patch, object.union(patch, {"access": "write"})]
	{[f.cause, f.about] | some f in findings} == {["read", "f"], ["write", "t"]}
}
