package rules.replacement["fixed-name"]

import data.lib.iac

# Nobody asked for this order here, and the failure is either far off or what keeps the data.
_is_unlikely(resource) if {
	iac.tool == "opentofu"
	resource.lifecycle.create_first_from != ""
	not _is_replaced_by_edits(resource)
}

# Each edit comes with a new version, which is a part of the name.
_is_unlikely(resource) if {
	iac.tool == "opentofu"
	"version" in resource.catalog.scope_fields
}

_is_unlikely(resource) if {
	resource.details.renamed_when_replaced
	count(resource.lifecycle.replace_triggers) == 0
}

_is_replaced_by_edits(resource) if {
	resource.details.sets_force_new
	not resource.catalog.holds_data
}

_is_replaced_by_edits(resource) if count(resource.lifecycle.replace_triggers) > 0
