package rules.replacement["rename-recreates"]

import data.lib.iac
import data.lib.pairs

# No moved block can put an instance at an index that is taken, so the instances need keys first.
_edits(step) := [{"op": "key-by-value"}] if {
	iac.tool == "opentofu"
	_shifted(step)
	not startswith(step.address, "module.")
} else := [{"op": "move", "ref": _moved_ref(step), "from": step.move.from, "to": step.move.to}] if {
	iac.tool == "opentofu"
	step.action == "delete"
	iac.steps[step.successor].action == "create"
} else := [_alias_edit(step)] if {
	iac.tool == "pulumi"
	_is_only_instance(iac.resources[step.successor])
} else := []

# The block belongs beside the first module call that its target names, or else beside the resource.
_moved_ref(step) := _calls[trim_prefix($"{_block(step.move.module)}.{call}", ".")][0] if {
	some call in regex.find_n(`^module\.[^.\[]+`, step.move.to, 1)
} else := step.successor

_calls := {block: sort(refs) | some block, refs in pairs.grouped(_call_refs)}

_call_refs contains [_block(call.name), call.ref] if some call in iac.declarations.module

_alias_edit(step) := {"op": "append", "path": _alias_paths[input.project.language], "value": _alias_value(step)}

_alias_paths := {"yaml": "options.aliases", "hcl": "pulumi.aliases"}

_alias_value(step) := {"name": value} if {
	["name", value] = _former(step)
} else := {"name": value, _no_parent[input.project.language]: true} if {
	["unparented", value] = _former(step)
} else := step.before.address

_no_parent := {"yaml": "noParent", "hcl": "no_parent"}

# Pulumi refuses an alias that several instances have.
_is_only_instance(resource) if [resource.file, resource.line] in _lone_places

_lone_places := {place | some place, addresses in pairs.grouped(_written_at); count(addresses) == 1}

_written_at contains [[resource.file, resource.line], resource.address] if some resource in input.resources
