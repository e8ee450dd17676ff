# METADATA
# title: Protection, ignored changes, replacement order or a secret mark did not carry over
# custom:
#   severity: warning
#   tools: [opentofu, pulumi, crossplane]
#   scope: migration
package rules.migration["migration-loses-guard"]

import data.lib.iac
import data.lib.migration

findings contains finding if {
	some loss in _losses
	finding := {
		"ref": loss.pair.to.ref,
		"path": object.get(loss, "path", ""),
		"cause": loss.guard,
		"message": $"{iac.label(loss.pair.to)} {loss.message}",
		"fix": loss.fixes[input.to.tool],
		"related": [{"ref": loss.pair.from.ref, "message": $"the source is {iac.label(loss.pair.from)}"}],
	}
}

# A counterpart that only observes can do no harm yet.
_managed := [pair | some pair in migration.matched; pair.to.mode == "managed"]

_losses contains loss if {
	some pair in _managed
	_guarded(pair.from)
	not pair.to.lifecycle.protect
	not pair.to.lifecycle.retain
	loss := {
		"pair": pair, "guard": "protection",
		"message": "is not protected as its source is, so a later change can delete it",
		"fixes": {
			"opentofu": "set prevent_destroy = true in its lifecycle block",
			"pulumi": $`set the option {migration.option("protect", true)}`,
			"crossplane": "leave Delete out of its managementPolicies",
		},
	}
}

_losses contains loss if {
	some pair in _managed
	pair.unignored != []
	fields := concat(", ", pair.unignored)
	loss := {
		"pair": pair, "guard": "ignored changes",
		"message": $"will undo the changes to {fields} that its source ignores",
		"fixes": {
			"opentofu": $`set ignore_changes = {replace($"[{fields}]", "[*]", "all")} in its lifecycle block`,
			"pulumi": $`set the option {migration.option("ignoreChanges", pair.unignored)}`,
			"crossplane": $"move {fields} to spec.initProvider",
		},
	}
}

# Pulumi creates first unless it is told not to, so only OpenTofu's choice is a guard.
_losses contains loss if {
	input.from.tool == "opentofu"
	some pair in _managed
	pair.from.lifecycle.create_first
	not pair.to.lifecycle.create_first
	loss := {
		"pair": pair, "guard": "replacement order",
		"message": "is deleted before its replacement exists, though its source has create_before_destroy",
		"fixes": {
			"opentofu": "set create_before_destroy = true in its lifecycle block",
			"pulumi": "take the option to delete before replacing off it",
		},
	}
}

_losses contains loss if {
	some pair in _managed
	not pair.from.lifecycle.create_first
	pair.to.lifecycle.create_first
	is_string(pair.to.physical.name)
	not pair.to.catalog.deletes_first
	loss := {
		"pair": pair, "guard": "replacement order",
		"message": "creates its replacement first, unlike its source, which will collide with its fixed name",
		"fixes": {
			"opentofu": "take create_before_destroy off it",
			"pulumi": $`set the option {migration.option("deleteBeforeReplace", true)}`,
		},
	}
}

_losses contains loss if {
	some pair in _managed
	some path in pair.unmarked
	loss := {
		"pair": pair, "guard": path, "path": path,
		"message": $"has {path} in clear, which its source marks as secret",
		"fixes": {
			"opentofu": "take it from a variable that is sensitive",
			"pulumi": "read it as a secret from the stack's configuration",
			"crossplane": "refer to a Kubernetes Secret",
		},
	}
}

_guarded(source) if source.lifecycle.protect

# A Pulumi source is given retainOnDelete as a step of the move itself.
_guarded(source) if {
	input.from.tool == "crossplane"
	source.lifecycle.retain
}
