# METADATA
# title: A change takes away something that is in use
# custom:
#   severity: warning
#   tools: [opentofu, pulumi, crossplane]
#   needs_base: true
package rules.replacement["disruptive-change"]

import data.lib.change
import data.lib.iac
import data.lib.pairs

findings contains finding if {
	some step in _removals
	outcome := _outcomes[step.before.catalog.class]
	finding := {
		"ref": step.ref,
		"path": change.blamed(step),
		"message": $"{iac.label(step.before)} will be {change.fate[step.action]}, {outcome}: {change.reason(step)}",
		"fix": "undo the change, or create the new one beside it and move over first",
		"related": change.causes(step),
	}
}

findings contains finding if {
	some step in _removals
	step.action == "replace"
	not step.create_first
	not _outcomes[step.before.catalog.class]
	not _goes_unnoticed(step.before)
	users := sort(object.get(_readers, step.address, set()) | _users_by_name(step))
	user := iac.label(iac.resources[users[0]])
	finding := {
		"ref": step.ref,
		"path": change.blamed(step),
		"message": concat("", [
			$"{iac.label(step.before)} will be deleted before its replacement exists, ",
			$"while {user} still uses it: {change.reason(step)}",
		]),
		"fix": _order_fix[iac.tool],
		"related": [{"ref": other, "message": "it stays, and uses the resource"} | some other in array.slice(users, 0, 3)],
	}
}

findings contains finding if {
	some step in _removals
	step.action == "delete"
	step.before.details.opaque
	finding := {
		"ref": step.ref,
		"message": $"{iac.label(step.before)} will be deleted with all that it holds: {change.reason(step)}",
		"fix": "undo the change, or install its plugin to see what it holds",
	}
}

_removals := [step |
	some step in change.steps
	change.fate[step.action]
	step.certain
	not step.refused
	step.successor == ""
	not step.before.catalog.holds_data
	not step.before.lifecycle.retain
]

_outcomes := {
	"cluster": "with all that runs in it",
	"network": "which cuts off all that is in it",
	"zone": "so that its names stop resolving",
	"balancer": "so that its address stops answering",
	"address": "and its public address released",
}

# These exist only in the state, or on the machine that runs the tool.
_goes_unnoticed(resource) if resource.provider.name in {
	"archive", "command", "local", "null", "random", "terraform", "time", "tls",
}

# A revision keeps working for those that have it.
_goes_unnoticed(resource) if regex.match(`_(definition|version|object)$`, resource.catalog.id)

_readers := pairs.grouped(_updated_by)

_updated_by contains [edit.cause, other.address] if {
	some other in change.steps
	other.action == "update"
	some edit in other.changes
}

_users_by_name(step) := object.get(_group_users, step.address, set()) if {
	step.address in _groups
} else := set()

# A parameter group and its like are used by name, which the replacement keeps.
_groups := {step.address |
	some step in _removals
	regex.match(`_(parameter|option|subnet|security)_group$`, step.before.catalog.id)
}

_group_users := pairs.grouped({[address, other.address] |
	some other in input.steps
	other.action in {"same", "move", "update"}
	some addresses in iac.resources[other.address].dependency_lists
	some address in _groups_among(addresses)
})

# OPA remembers what a function returned, so a list that many resources share is searched once.
_groups_among(addresses) := {address | some address in addresses; address in _groups}

_order_fix := {
	"opentofu": "set create_before_destroy, with a name that changes with the resource",
	"pulumi": "let Pulumi name it, and leave out deleteBeforeReplace",
}
