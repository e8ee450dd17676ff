# METADATA
# title: A planned replacement is created first, under the name that the original still holds
# custom:
#   severity: error
#   tools: [opentofu, pulumi]
#   needs_base: true
#   supersedes: [fixed-name, disruptive-change]
package rules.replacement["replace-collides"]

import data.lib.change
import data.lib.iac

findings contains finding if {
	some step in change.steps
	step.action == "replace"
	step.certain
	step.create_first
	not step.refused
	resource := iac.resources[step.address]
	_keeps_name(step, resource)
	finding := {
		"ref": step.ref,
		"path": change.blamed(step),
		"message": _message(step, resource),
		"fix": $"change {resource.physical.path} too, or {_remedy[iac.tool]}",
		"related": array.concat(change.causes(step), iac.create_first_causes(resource)),
	}
}

_message(step, resource) := concat("", [
	$"replacing {iac.label(resource)} will delete it: {change.reason(step)}, ",
	$"and the replacement is written over {_name(resource)}, which is then deleted as the original",
]) if {
	resource.catalog.class == "overwritten"
} else := concat("", [
	$"replacing {iac.label(resource)} will fail: {change.reason(step)}, ",
	$"and the replacement is created first, while {_name(resource)} still exists",
])

_keeps_name(step, resource) if {
	step.before.physical.name == resource.physical.name
	every changed in step.changes {
		not _identifies(resource, changed.path)
	}
}

# The same name in another VPC, cluster or region is another name.
_identifies(resource, path) if {
	some field in array.concat([resource.physical.path, "region"], [f | some f in resource.catalog.scope_fields])
	iac.encloses(replace(field, "[0]", ""), replace(path, "[0]", ""))
}

_name(resource) := $`"{resource.physical.name}"` if {
	is_string(resource.physical.name)
} else := "its name"

_remedy := {
	"opentofu": "do without create_before_destroy and accept the outage",
	"pulumi": "set deleteBeforeReplace and accept the outage",
}
