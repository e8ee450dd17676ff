# METADATA
# title: A root module stores a secret in a state that it does not encrypt
# custom:
#   severity: warning
#   tools: [opentofu]
#   needs: [facts, secrets]
package rules.secrets["unencrypted-state"]

import data.lib.iac

findings contains finding if {
	not input.project.reusable
	not _encrypted
	[_, _, _, ref, address] := min(_stored)
	finding := {
		"ref": ref,
		"severity": _severity,
		"message": $"{address} puts a secret in the state, {_readers}; sensitive only hides it from the terminal",
		"fix": _fixes[input.project.language],
	}
}

_encrypted if not iac.declarations.encryption.encryption.details.state_method in {"", "unencrypted"}

# The first number puts resources before data sources, and those before what only a given state shows.
_stored contains [1, resource.file, resource.line, resource.ref, resource.address] if {
	some resources in [_generating, _taking]
	some resource in resources
	resource.mode == "managed"
}

_stored contains [2, source.file, source.line, source.ref, source.name] if {
	some source in iac.declarations.data
	source.details.generates_secret
}

_stored contains [3, fact.file, fact.line, fact.ref, fact.address] if some fact in input.facts.stored_secret

_generating := [resource | some resource in input.resources; resource.details.generates_secret]

_taking := [resource |
	some resource in iac.with_secrets
	some secret in resource.secrets
	secret.evidence != "name"
	not secret.path in object.get(resource, ["details", "unstored"], [])
]

_remote if {
	some backend in iac.declarations.backend
	backend.name != "local"
}

_remote if iac.declarations.added_backend

default _severity := "warning"

_severity := "info" if _remote

default _readers := "which is a plain file"

_readers := "where everyone with access to the backend can read it" if _remote

_fixes := {
	"opentofu": "add an encryption block with a state method, or pass an ephemeral value to a write-only argument",
	"terraform": concat(" ", [
		"keep the state in a backend that encrypts it and limits access,",
		"or pass an ephemeral value to a write-only argument",
	]),
}
