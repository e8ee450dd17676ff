# METADATA
# title: A resource that holds data loses a safeguard
# custom:
#   severity: warning
#   tools: [opentofu, pulumi, crossplane]
#   needs_base: true
package rules.replacement["guard-removed"]

import data.lib.change
import data.lib.iac

findings contains finding if {
	some step in _kept
	some option, names in _options
	_has(step.before, option)
	not _has(iac.resources[step.address], option)
	finding := {
		"ref": step.ref,
		"cause": option,
		"message": $"{iac.label(step.before)} holds data, and loses {names[iac.tool]}",
		"fix": _fix,
	}
}

findings contains finding if {
	some step in _kept
	some edit in step.changes
	edit.certain
	not iac.is_unknown(iac.resources[step.address], edit.path)
	loss := _loss(edit)
	finding := {
		"ref": step.ref,
		"path": edit.path,
		"message": $"{iac.label(step.before)} {loss}",
		"fix": _fix,
	}
}

_fix := "keep the safeguard, unless the data is meant to go in a later change"

_kept := [step |
	some step in input.steps
	step.action in {"same", "move", "update"}
	_guards_data(step.before.catalog)
]

# Each option is named, since a computed key would count as reading them all.
_has(resource, "protect") if resource.lifecycle.protect

_has(resource, "retain") if resource.lifecycle.retain

_guards_data(entry) if entry.holds_data

_guards_data(entry) if entry.id in {"aws_s3_bucket_versioning", "aws_efs_backup_policy"}

_options := {
	"protect": {"opentofu": "prevent_destroy", "pulumi": "protect"},
	"retain": {"pulumi": "retainOnDelete", "crossplane": "the policy that orphans it on deletion"},
}

_loss(edit) := $"loses {guard}: {edit.path} is turned off" if {
	_is_on(edit.was)
	not _is_on(edit.now)
	some pattern, guard in _guards
	regex.match(pattern, _letters(edit))
}

_loss(edit) := $"can now be deleted {hazard}: {edit.path} is turned on" if {
	_is_on(edit.now)
	not _is_on(edit.was)
	some hazard, pattern in _hazards
	regex.match(pattern, _letters(edit))
}

# One spelling for the three tools.
_letters(edit) := lower(replace(trim_prefix(change.field(edit), "spec.forProvider."), "_", ""))

_guards := {
	`^(settings\.)?(enable)?(deletion|delete|purge|drop)protection(enabled|state)?$`: "its deletion protection",
	`^deletionpolicy$`: "its deletion protection",
	`^(backupretentionperiod|snapshotretentionlimit|backuppolicy\.status)$`: "its backups",
	`^settings\.backupconfiguration\.(pointintimerecovery)?enabled$`: "its backups",
	`^pointintimerecovery\.enabled$`: "its backups",
	`^(versioning\.enabled|versioningconfiguration\.status|blobproperties\.versioningenabled)$`: "its versioning",
	`^recoverywindowindays$`: "its recovery window",
}

_hazards := {
	"with all that it holds": `^(forcedestroy|forcedelete|deletecontentsondestroy)$`,
	"without a final snapshot": `^skipfinal(snapshot|backup)$`,
}

_is_on(value) if value in {true, "true", "Enabled", "ENABLED", "DELETE_PROTECTION_ENABLED", "PREVENT", "ABANDON"}

_is_on(value) if regex.match(`^[1-9]`, $"{value}")
