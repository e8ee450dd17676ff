# METADATA
# title: A resource is outside the approved regions
# description: Each regional resource must be in one of settings.approved_regions.
# custom:
#   severity: error
package team.approved_regions

import data.lib.iac

findings contains finding if {
	# A module's caller chooses its region.
	not input.project.reusable

	some resource in iac.managed

	# Of Pulumi's providers, only the resources count.
	not startswith(resource.type, "pulumi:providers:")

	# A global resource has no region, and an unknown one is null.
	region := resource.common.region
	is_string(region)
	not region in data.settings.approved_regions
	finding := {
		"ref": resource.ref,
		"path": "region",
		"message": $"{iac.label(resource)} is in {region}, which is not approved",
		"fix": $`use one of {concat(", ", data.settings.approved_regions)}`,
	}
}
