# METADATA
# title: A resource lacks a required tag
# description: What takes tags or labels needs those in settings.required_tags. A provider's defaults count.
# custom:
#   severity: error
package team.required_tags

import data.lib.iac

findings contains finding if {
	# A module's caller gives it tags and a provider.
	not input.project.reusable

	some resource in iac.managed
	resource.taggable

	# The tags are null if their keys are unknown.
	is_object(resource.common.tags)
	present := {lower(key) | some key, value in resource.common.tags; value != ""}
	missing := [key | some key in data.settings.required_tags; not key in present]
	missing != []
	finding := {
		"ref": resource.ref,
		"path": "tags",
		"message": $`{iac.label(resource)} lacks these tags: {concat(", ", missing)}`,
		"fix": "add them to the resource, or to its provider's default tags",
	}
}
