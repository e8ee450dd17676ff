package rules.secrets["unmarked-secret_test"]

import data.rules.secrets["unmarked-secret"] as rule

tofu_secret := {"path": "value", "evidence": "schema", "marked": false, "literal": false, "source": "a.b.result"}

tofu_severities(kind, details, secret, reusable) := severities if {
	declaration := {
		"ref": "d", "kind": kind, "name": "login", "secrets": [object.union(tofu_secret, secret)],
		"details": object.union({"sensitive": false, "ephemeral": false, "flows_to": ""}, details),
	}
	project := {"tool": "opentofu", "reusable": reusable}
	found := rule.findings with input as {"project": project, "declarations": [declaration], "resources": []}
	severities := [finding.severity | some finding in found]
}

test_tofu_declarations[name] if {
	some name, row in {
		"variable with evidence": ["variable", {}, {}, false, ["error"]],
		"variable by name": ["variable", {}, {"evidence": "name"}, false, ["warning"]],
		"sensitive variable": ["variable", {"sensitive": true}, {"marked": true}, false, []],
		"ephemeral variable": ["variable", {"ephemeral": true}, {"marked": true}, false, []],
		"literal is another rule's": ["variable", {}, {"literal": true}, false, []],
		"plain output": ["output", {}, {}, true, ["error"]],
		"sensitive output": ["output", {"sensitive": true}, {"marked": true}, false, []],
		"marked value in a root's output": ["output", {}, {"marked": true}, false, ["error"]],
		"marked value in a module's output": ["output", {}, {"marked": true}, true, []],
	}
	tofu_severities(row[0], row[1], row[2], row[3]) == row[4]
}

test_tofu_resources[name] if {
	some name, row in {
		"unmasked": [{"unmasked": {"value": "nonsensitive()"}}, 1],
		"from a variable, which has its own finding": [{}, 0],
	}
	resource := {"ref": "r", "address": "a.c", "secrets": [tofu_secret], "details": row[0]}
	found := rule.findings with input as {"project": {"tool": "opentofu"}, "declarations": [], "resources": [resource]}
	count(found) == row[1]
}
