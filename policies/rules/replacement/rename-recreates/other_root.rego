package rules.replacement["rename-recreates"]

import data.lib.migration

findings contains finding if {
	some moved in input.facts.moved_resource
	some slip in _slips(moved)
	finding := object.union(slip, {"ref": moved.ref})
}

_slips(moved) := array.concat(_arrival(moved), _departure(moved))

_arrival(moved) := [{
	"severity": _created_severity(moved),
	"message": $"{_creation(moved)}: {_let_go(moved)}, and {_not_imported(moved)}",
	"fix": _import_fix(moved),
	"cause": ["not imported"],
}] if {
	moved.departure in {"forget", "orphan"}
	not moved.imported
} else := [{
	"message": $"{moved.address} is imported by an id that is not that of {moved.former} in {moved.project}",
	"fix": _import_fix(moved),
	"cause": ["wrong id"],
}] if {
	moved.wrong_id
} else := [{
	"severity": "warning",
	"message": concat(": ", [
		$"{moved.address} will be imported from {moved.project} and then replaced",
		$"{concat(", ", moved.forcing)} cannot change in place",
	]),
	"fix": $"keep the value that {moved.former} has in {moved.project}",
	"cause": ["replaced"],
}] if {
	count(moved.forcing) > 0

	# destroys-data reports the others.
	not moved.holds_data
} else := []

_departure(moved) := [{
	"message": $"{moved.address} is imported here, but {moved.project} will destroy it as {moved.former}",
	"fix": _removed_fix(moved),
	"cause": ["destroyed"],
}] if {
	moved.departure == "delete"
	moved.imported
	not moved.holds_data
} else := [{
	"severity": "warning",
	"message": $"{moved.address} is imported here, but {moved.project} goes on managing it as {moved.former}",
	"fix": _removed_fix(moved),
	"cause": ["kept"],
}] if {
	moved.departure == "keep"
} else := []

# The state of a root that is gone may have been merged by hand.
_created_severity(moved) := "warning" if moved.departure == "orphan"

_created_severity(moved) := "error" if moved.departure == "forget"

_creation(moved) := $"creating {moved.address} will collide with the original" if moved.named

_creation(moved) := $"{moved.address} will be created a second time" if not moved.named

_let_go(moved) := $"{moved.project} forgets it as {moved.former}" if moved.departure == "forget"

_let_go(moved) := $"{moved.project}, which is gone, had it as {moved.former}" if moved.departure == "orphan"

_not_imported(moved) := "nothing here imports it" if moved.imported_as == ""

_not_imported(moved) := $"its import block has the target {moved.imported_as}" if moved.imported_as != ""

_import_fix(moved) := concat("\n", [
	"import it with:",
	"import {",
	$"  to = {moved.address}",
	$"  id = {migration.hcl_string(_import_id(moved))}",
	"}",
])

_import_id(moved) := moved.id if {
	moved.id != ""
} else := "ID"

_removed_fix(moved) := concat("\n", [
	$"put in its place in {moved.project}:",
	"removed {",
	$"  from = {_block(moved.former)}",
	"  lifecycle { destroy = false }",
	"}",
])
