package rules.secrets["unmarked-secret"]

import data.lib.iac

findings contains finding if {
	iac.tool == "pulumi"
	some resource in input.resources
	resource.mode != "read"
	some secret in resource.secrets
	_pulumi_in_clear(secret)
	not _pulumi_passes_on(resource, secret)
	finding := _pulumi_finding(resource, secret, $"{secret.path} of {iac.label(resource)}")
}

findings contains finding if {
	iac.tool == "pulumi"
	some output in iac.declarations.output
	some secret in output.secrets
	_pulumi_in_clear(secret)
	finding := _pulumi_finding(output, secret, $`the export "{output.name}"`)
}

findings contains finding if {
	some fact in input.facts.generated_in_clear
	finding := {
		"ref": fact.ref,
		"severity": _pulumi_severity(fact.evidence),
		"message": concat("", [
			$"{iac.label(iac.resources[fact.address])} serves as a password, ",
			"but its value is also its id, which the state never encrypts",
		]),
		"fix": "generate it with RandomPassword",
		"related": _pulumi_receivers(fact),
	}
}

findings contains finding if {
	iac.tool == "pulumi"
	some fact in input.facts.clear_in_state
	finding := {
		"ref": fact.ref,
		"severity": _pulumi_severity(fact.evidence),
		"cause": $"{fact.address} {fact.path}",
		"message": $"the state holds {fact.path} of {fact.label} in clear",
		"fix": "change the secret, and mark it with pulumi.secret or additionalSecretOutputs before the next update",
	}
}

_pulumi_in_clear(secret) if {
	not secret.marked
	not secret.literal
}

# A component's arguments are in the state too, but one finding, at the resource, is enough.
_pulumi_passes_on(resource, secret) if {
	resource.mode == "component"
	secret.source in _pulumi_received
}

_pulumi_received contains secret.source if {
	some resource in iac.managed
	some secret in resource.secrets
	not secret.marked
}

_pulumi_finding(subject, secret, place) := {
	"ref": subject.ref,
	"path": secret.path,
	"about": [subject.ref, secret.path],
	"severity": _pulumi_severity(secret.evidence),
	"message": $"{place} holds {_pulumi_what(secret)} without its mark, so previews and the state show it in clear",
	"fix": _pulumi_fix(secret),
}

_pulumi_what(secret) := "a secret" if {
	secret.source == ""
} else := $"the secret {secret.source}"

_pulumi_severity(evidence) := "warning" if {
	evidence == "name"
} else := "error"

_pulumi_fix(secret) := $"read it with {_pulumi_calls.read}" if {
	regex.match(`^(config key|variable)`, secret.source)
} else := $"keep it an Output all the way, or wrap it in {_pulumi_calls.mark}"

_pulumi_calls := object.get(
	{
		"python": {"read": "config.require_secret", "mark": "pulumi.Output.secret()"},
		"go": {"read": "RequireSecret", "mark": "pulumi.ToSecret()"},
		"hcl": {"read": "a variable that has sensitive = true", "mark": "sensitive()"},
		"yaml": {"read": "a config entry that has secret: true", "mark": "fn::secret"},
	},
	input.project.language,
	{"read": "config.requireSecret", "mark": "pulumi.secret()"},
)

_pulumi_receivers(fact) := [{"ref": receiver.ref, "path": fact.path, "message": $"it is used as {fact.path} here"} |
	receiver := iac.resources[fact.receiver]
]
