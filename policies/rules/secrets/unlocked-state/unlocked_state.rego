# METADATA
# title: An S3 backend does not lock the state
# custom:
#   severity: warning
#   tools: [opentofu]
#   needs: [backend]
package rules.secrets["unlocked-state"]

import data.lib.iac

findings contains finding if {
	backend := iac.declarations.backend.s3
	_is_set(backend, "bucket")
	_is_set(backend, "key")
	not _is_set(backend, "use_lockfile")
	not _is_set(backend, "dynamodb_table")
	finding := {
		"ref": backend.ref,
		"severity": _severity(backend),
		"message": "the S3 backend takes no lock, so two runs at once can overwrite each other's state",
		"fix": $"add use_lockfile = true, which needs version 1.10 or later; {_afterwards}",
		"edits": [{"op": "set", "path": "use_lockfile", "value": true, "note": _afterwards} |
			backend.details.lockfile_supported
		],
	}
}

# Whoever writes false knows of the lock.
_severity(backend) := "info" if {
	iac.setting(backend, "use_lockfile") in {false, "false"}
} else := "warning"

_afterwards := "run init -reconfigure, and let the role read, write and delete the lock object, KEY.tflock"

_is_set(backend, name) if not iac.setting(backend, name) in {null, "", false, "false"}

_is_set(backend, name) if iac.is_unknown(backend, name)
