package rules.secrets["unmarked-secret_test"]

import data.rules.secrets["unmarked-secret"] as rule

copied := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"path": "data.login", "source": "the password", "evidence": "schema", "sink": "config-map",
}

test_crossplane_config_map if {
	some finding in rule.findings with input.facts.secret_copy as [copied]
	finding.severity == "error"
}

test_crossplane_name_alone_is_a_warning if {
	given := object.union(copied, {"evidence": "name", "sink": "env"})
	some finding in rule.findings with input.facts.secret_copy as [given]
	finding.severity == "warning"
	contains(finding.fix, "secretKeyRef")
}

test_quiet_on_crossplanes_other_fields if {
	given := object.union(copied, {"sink": "other"})
	rule.findings == set() with input.facts.secret_copy as [given]
}
