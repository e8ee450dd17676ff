package rules.replacement["rename-recreates"]

import data.lib.iac
import data.lib.migration
import data.lib.pairs

_renamed_call(step) := iac.declarations.module[_block(address)] if {
	regex.match(`^(\.?module\.[^.]+)+$`, _block(step.move.to))
	address := trim_prefix($"{step.move.module}.{step.move.to}", ".")
}

_block(address) := regex.replace(address, `\[("([^"\\]|\\.)*"|\d+)\]`, "")

_moved_fix(step) := _shift_fix(_block(step.address)) if {
	_shifted(step)
} else := _move_fix(_holder(step.move), _block(step.move.to))

# OPA remembers what a function returned, so the instances of a block share one text.
_shift_fix(block) := concat("\n", [
	"an index has shifted; restore the list, switch to for_each over stable keys, and move each survivor:",
	_survivor_texts[block],
])

_move_fix(holder, block) := $"add to {holder}:\n{_move_texts[block]}"

_move_texts := {block: concat("\n", moves) | some block, moves in pairs.grouped(_moves)}

_survivor_texts := {block: concat("\n", moves) | some block, moves in pairs.grouped(_survivor_moves)}

_holder(move) := "the root module" if move.module == ""

_holder(move) := $"the source of {_block(move.module)}" if move.module != ""

# The instances of one block are one finding, so its fix lists the moves of them all.
_moves contains [_block(step.move.to), _moved_block(step.move.from, step.move.to)] if some step in _renames

_shifted(step) if {
	regex.match(`\[\d+\]$`, step.before.address)
	_without_index(step.before.address) == _without_index(step.successor)
}

_without_index(address) := regex.replace(address, `\[\d+\]$`, "")

_survivor_moves contains [_block(step.address), _moved_block(from, to)] if {
	some step in input.steps
	regex.match(`\[\d+\]$`, step.address)
	survivor := _survivor(step)
	from := regex.replace(step.address, `^(module\.[^.]+\.)+`, "")
	to := $"{_without_index(from)}[{migration.hcl_string(_key(survivor))}]"
}

_survivor(step) := iac.resources[step.successor] if {
	step.successor != ""
} else := iac.resources[step.address] if {
	step.action in {"same", "update"}
}

_key(resource) := resource.physical.name if {
	is_string(resource.physical.name)
} else := $"KEY{trim(regex.find_n(`\[\d+\]$`, resource.address, 1)[0], "[]")}"

_moved_block(from, to) := concat("\n", ["moved {", $"  from = {from}", $"  to   = {to}", "}"])
