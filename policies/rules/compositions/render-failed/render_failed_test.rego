package rules.compositions["render-failed_test"]

import data.rules.compositions["render-failed"] as rule

fact := {
	"ref": "f", "resource": "db", "composition": "app", "xr": "App/web", "made_up": false, "spec": "",
	"reason": "failed", "message": "index of untyped nil", "step": "main", "subject": "", "pass": 1, "always": false,
}

test_names_the_field_that_the_xr_leaves_out[advice] if {
	some advice, has_defaults in {"the default {} so": true, "allow for its absence": false}
	given := object.union(fact, {"made_up": true, "omitted": "spec.network", "has_defaults": has_defaults})
	some finding in rule.findings with input.facts.render_failure as [given]
	startswith(finding.fix, "require spec.network in the XRD")
	contains(finding.fix, advice)
}

test_an_xr_with_no_parameters[severity] if {
	some severity, has_defaults in {"warning": true, "info": false}
	given := object.union(fact, {"made_up": true, "omitted": "spec.parameters", "has_defaults": has_defaults})
	some finding in rule.findings with input.facts.render_failure as [given]
	finding.severity == severity
}

test_an_error_for_a_real_xr if {
	some finding in rule.findings with input.facts.render_failure as [fact]
	finding.severity == "error"
	contains(finding.fix, "first pass")
}

test_a_warning_for_a_generated_xr if {
	given := object.union(fact, {"made_up": true})
	some finding in rule.findings with input.facts.render_failure as [given]
	finding.severity == "warning"
}

test_an_error_for_every_xr if {
	given := object.union(fact, {"made_up": true, "always": true})
	some finding in rule.findings with input.facts.render_failure as [given]
	finding.severity == "error"
	contains(finding.message, "for every XR")
}

test_quiet_on_a_missing_name if {
	given := object.union(fact, {"reason": "name-missing"})
	rule.findings == set() with input.facts.render_failure as [given]
}
