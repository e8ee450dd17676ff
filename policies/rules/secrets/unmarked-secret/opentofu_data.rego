package rules.secrets["unmarked-secret"]

import data.lib.iac

findings contains finding if {
	some resource in iac.with_secrets
	resource.type == "terraform_data"
	some secret in resource.secrets
	secret.marked
	iac.encloses("input", secret.path)
	finding := {
		"ref": resource.ref,
		"path": secret.path,
		"severity": _tofu_severity([secret]),
		"message": concat(" ", [
			$"{resource.address} copies {_tofu_source(secret)} to its output without the mark,",
			"so the next plan that changes it prints the value",
		]),
		"fix": "put the value in triggers_replace, which has no output",
	}
}
