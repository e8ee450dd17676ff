package rules.replacement["rename-recreates"]

import data.lib.iac

# Pulumi creates all that is new before it deletes anything, so for a while both addresses stand for one object.
_is_same_object(step) if {
	iac.tool == "pulumi"
	successor := iac.resources[step.successor]
	successor.provider == step.before.provider
	_keeps_identity(step.before, successor)
}

_keeps_identity(before, after) if {
	is_string(after.physical.name)
	before.physical.name == after.physical.name
	before.physical.within == after.physical.within
	not _has_new_scope(after)
}

# A policy or an attachment with no name is known by what it applies to.
_keeps_identity(_, after) if {
	after.catalog.class == "overwritten"
	after.catalog.name_field == ""
	not _has_new_dependency(after)
}

_has_new_scope(resource) if {
	resource.physical.within == null
	_has_new_dependency(resource)
}

_has_new_dependency(resource) if {
	some addresses in resource.dependency_lists
	some address in addresses
	iac.steps[address].action in {"create", "replace"}
}
