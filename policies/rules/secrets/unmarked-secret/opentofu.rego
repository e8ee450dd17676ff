package rules.secrets["unmarked-secret"]

import data.lib.iac

findings contains finding if {
	iac.tool == "opentofu"
	some variable in iac.declarations.variable
	not variable.details.sensitive
	not variable.details.ephemeral
	secrets := [secret | some secret in variable.secrets; not secret.literal]
	count(secrets) > 0
	finding := {
		"ref": variable.ref,
		"severity": _tofu_severity(secrets),
		"message": concat(" ", [
			$`variable "{variable.name}" {_tofu_reason(variable)} but is not sensitive,`,
			"so a plan prints it wherever it is used",
		]),
		"fix": "add sensitive = true to the variable",
		"edits": [_mark_sensitive],
	}
}

findings contains finding if {
	iac.tool == "opentofu"
	some output in iac.declarations.output
	not output.details.sensitive
	secrets := [secret | some secret in output.secrets; _tofu_exposes(secret)]
	count(secrets) > 0
	finding := {
		"ref": output.ref,
		"path": "value",
		"severity": _tofu_severity(secrets),
		"message": concat(" ", [
			$`output "{output.name}" carries {_tofu_source(secrets[0])} but is not sensitive,`,
			_tofu_outcome(output, secrets[0]),
		]),
		"fix": "add sensitive = true to the output",
		"edits": [_mark_sensitive],
	}
}

findings contains finding if {
	iac.tool == "opentofu"
	some resource in iac.with_secrets
	some secret in resource.secrets
	secret.evidence != "name"
	remover := resource.details.unmasked[secret.path]
	finding := {
		"ref": resource.ref,
		"path": secret.path,
		"severity": _tofu_unmasked_severity(remover, secret),
		"message": concat(" ", [
			$"{remover} takes the mark off {secret.source},",
			$"so a plan prints it in {secret.path} of {resource.address}",
		]),
		"fix": "use the secret itself, or wrap the value in sensitive()",
	}
}

_mark_sensitive := {"op": "set", "path": "sensitive", "value": true}

# Secret stores hold settings too. The author says that this is one, and the data source's name does not object.
_tofu_unmasked_severity(remover, secret) := "info" if {
	remover == "nonsensitive()"
	[[_, name]] := regex.find_all_string_submatch_n(`\bdata\.\w+\.([\w-]+)\.`, secret.source, 1)
	not regex.match(`(?i)pass|pwd|secret|token|key|cred|hook|cert|conn|auth|dsn`, name)
} else := "error"

_tofu_exposes(secret) if {
	not secret.marked
	not secret.literal
}

# A module's output passes the mark on to its caller. A root's must declare it.
_tofu_exposes(secret) if {
	secret.marked
	secret.source != ""
	not input.project.reusable
}

_tofu_severity(secrets) := "error" if {
	some secret in secrets
	secret.evidence != "name"
} else := "warning"

_tofu_reason(variable) := $"is passed to {variable.details.flows_to}" if {
	variable.details.flows_to != ""
} else := "looks like a secret"

_tofu_source(secret) := secret.source if {
	secret.source != ""
} else := "a secret"

_tofu_outcome(output, secret) := "so the plan will stop" if {
	secret.marked
} else := $"and {output.details.unmasked[secret.path]} takes the mark off, so it is printed in clear" if {
	output.details.unmasked[secret.path]
} else := "so it is printed in clear"
