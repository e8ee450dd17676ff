# METADATA
# title: A secret is written in clear in the repository
# custom:
#   severity: error
#   tools: [opentofu, pulumi, crossplane]
#   needs: [secrets]
#   supersedes: [unmarked-secret]
package rules.secrets["secret-in-repo"]

import data.lib.iac

findings contains finding if {
	some subjects in [input.declarations, iac.with_secrets]
	some subject in subjects
	some secret in subject.secrets
	secret.literal
	finding := {
		"ref": subject.ref,
		"path": secret.path,
		"at": "literal",
		"about": [subject.ref, secret.path],
		"message": $"{_name(subject, secret)} is written in clear, so everyone who can read the repository has it",
		"fix": $"change the secret, since the history keeps it, and {_remedy[iac.tool]}",
	}
}

_name(_, secret) := secret.source if secret.source != ""

_name(subject, secret) := $"{secret.path} of {subject.name}" if secret.source == ""

_remedy := {
	"opentofu": "pass it through a TF_VAR_ environment variable or read it from a secret store",
	"pulumi": "store it with `pulumi config set --secret`",
	"crossplane": "refer to a Secret that is created outside the repository",
}
