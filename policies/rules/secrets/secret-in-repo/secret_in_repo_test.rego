package rules.secrets["secret-in-repo_test"]

import data.rules.secrets["secret-in-repo"] as rule

judge(secret) := found if {
	resources := [{"ref": "db", "name": "db", "secrets": [secret]}]
	found := rule.findings with input as {"project": {"tool": "pulumi"}, "declarations": [], "resources": resources}
}

test_blames_the_literal if {
	some finding in judge({"path": "password", "literal": true, "source": ""})
	finding.at == "literal"
	startswith(finding.message, "password of db ")
}

test_a_secret_from_elsewhere if count(judge({"path": "password", "literal": false, "source": ""})) == 0
