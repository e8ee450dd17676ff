# METADATA
# title: A physical name is set by hand, so a replacement that is created first will collide
# custom:
#   severity: warning
#   tools: [opentofu, pulumi]
#   needs: [create_first]
package rules.replacement["fixed-name"]

import data.lib.iac

findings contains finding if {
	some resource in input.resources
	resource.lifecycle.create_first
	resource.mode == "managed"
	is_string(resource.physical.name)
	not _is_uploaded_file(resource)
	finding := {
		"ref": resource.ref,
		"path": resource.physical.path,
		"severity": _severity(resource),
		"message": _message(resource),
		"fix": _fix(resource),
		"related": iac.create_first_causes(resource),
	}
}

_severity(resource) := "info" if {
	_is_unlikely(resource)
} else := "warning"

# A file's name is its purpose, and Pulumi writes it anew at once.
_is_uploaded_file(resource) if {
	iac.tool == "pulumi"
	resource.catalog.deletes_first
	endswith(resource.catalog.id, "_object")
}

_message(resource) := concat("", [
	$"replacing {iac.label(resource)} will be an outage: ",
	$`its name "{resource.physical.name}" is fixed, so the provider deletes it before it creates the new one`,
]) if {
	iac.tool == "pulumi"
	resource.catalog.deletes_first
	not _is_replaced_by_option(resource)
} else := concat("", [
	$"replacing {iac.label(resource)} will delete it: ",
	$`its replacement is written over "{resource.physical.name}", which is then deleted as the original`,
]) if {
	resource.catalog.class == "overwritten"
} else := concat("", [
	$"replacing {iac.label(resource)} will fail: ",
	$`its replacement is created first, while "{resource.physical.name}" still exists`,
])

# The provider asks to delete first only for a replacement that it finds itself.
_is_replaced_by_option(resource) if count(resource.lifecycle.replace_on_changes) > 0

# A trigger with no earlier value is among the ignored changes.
_is_replaced_by_option(resource) if "replacementTrigger" in resource.lifecycle.ignore_changes

_fix(resource) := $"leave out {resource.physical.path} so that Pulumi generates it, or {_delete_first}" if {
	iac.tool == "pulumi"
	resource.catalog.auto_named
} else := $"add a random suffix that changes with the resource, or {_delete_first}" if {
	iac.tool == "pulumi"
} else := $`use {resource.catalog.prefix_field} = "{_prefix(resource)}"` if {
	resource.catalog.prefix_field != ""
} else := "add a random_id suffix whose keepers change with the resource, or do without create_before_destroy"

_prefix(resource) := $"{stem}-" if {
	limit := object.get(_prefix_limits, resource.catalog.id, _usual_prefix_limit)
	stem := trim_right(substring(trim_suffix(resource.physical.name, ".fifo"), 0, limit - 1), "-")
}

# Providers add 26 characters, and few names may be shorter than 63.
_usual_prefix_limit := 37

_prefix_limits := {"aws_lb": 6, "aws_elb": 6, "aws_lb_target_group": 6, "google_container_node_pool": 14}

_delete_first := concat(" ", [
	"accept the outage with",
	object.get(_options, input.project.language, "deleteBeforeReplace: true"),
])

_options := {
	"python": "delete_before_replace=True",
	"go": "pulumi.DeleteBeforeReplace(true)",
	"hcl": "no create_before_destroy",
}
