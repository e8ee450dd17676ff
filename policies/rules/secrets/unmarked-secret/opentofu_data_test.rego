package rules.secrets["unmarked-secret_test"]

import data.rules.secrets["unmarked-secret"] as rule

judge_terraform_data(path) := found if {
	secret := {"path": path, "marked": true, "evidence": "mark", "source": "a token"}
	resources := [{"ref": "d", "address": "d", "type": "terraform_data", "secrets": [secret]}]
	found := rule.findings with input as {"project": {"tool": "opentofu"}, "resources": resources}
}

test_input_of_terraform_data if count(judge_terraform_data("input.token")) == 1

test_trigger_of_terraform_data if count(judge_terraform_data("triggers_replace[0]")) == 0
