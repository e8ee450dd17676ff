# METADATA
# title: A counterpart would be created, and not take over the source's object
# custom:
#   severity: error
#   tools: [opentofu, pulumi, crossplane]
#   scope: migration
package rules.migration["migration-not-imported"]

import data.lib.iac
import data.lib.migration

findings contains finding if {
	some pair in migration.matched
	not pair.adopts
	finding := {
		"ref": pair.to.ref,
		"severity": _severity(pair),
		"message": _message(pair),
		"fix": _fix(pair),
		"related": _source(pair),
	}
}

findings contains finding if {
	some pair in migration.matched
	pair.other_id
	finding := {
		"ref": pair.to.ref,
		"path": object.get(_id_path, input.to.tool, ""),
		"message": $`{iac.label(pair.to)} takes over "{pair.to_id}", but {iac.label(pair.from)} is "{pair.from_id}"`,
		"fix": _fix(pair),
		"related": _source(pair),
	}
}

_id_path := {"crossplane": "metadata.annotations[crossplane.io/external-name]"}

_source(pair) := [{"ref": pair.from.ref, "message": $"it is the counterpart of {iac.label(pair.from)}"}]

# What cannot be imported has to be created again, which loses nothing unless it generated a value.
_severity(pair) := "warning" if {
	pair.no_import
	count(object.get(pair.from.catalog, "secret_outputs", [])) == 0
	not startswith(pair.from.catalog.id, "random_")
} else := "warning" if {
	pair.to.uncertain
} else := "error"

_message(pair) := $"{iac.label(pair.to)} has no external name, so it has nothing to observe" if {
	pair.to.mode == "read"
} else := $"{iac.label(pair.to)} will be created, and not take over the object of {iac.label(pair.from)}"

_fix(pair) := "its provider cannot import it: accept a new one, or write its present value in its place" if {
	pair.no_import
} else := $"set the annotation crossplane.io/external-name: {json.marshal(_id(pair))}" if {
	input.to.tool == "crossplane"
} else := $`set the option {migration.option("import", _id(pair))}, or {_state}` if {
	input.to.tool == "pulumi"
} else := concat("\n", [
	$"add this block, or {_state}",
	"import {",
	$"  to = {pair.to.address}",
	$"  id = {migration.hcl_string(_id(pair))}",
	"}",
])

_state := $"give --state {input.to.path}=FILE if it is already imported"

_id(pair) := pair.from_id if {
	pair.from_id != ""
} else := "ID"
