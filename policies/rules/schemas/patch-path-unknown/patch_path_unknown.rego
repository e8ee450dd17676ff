# METADATA
# title: A patch reads or writes a path that the schema lacks
# custom:
#   severity: error
#   tools: [crossplane]
#   supersedes: [composed-invalid]
package rules.schemas["patch-path-unknown"]

import data.lib.edit

findings contains finding if {
	some patch in input.facts.unknown_patch_path
	finding := {
		"ref": patch.ref,
		"message": $"{patch.kind} has no field {patch.path}, so {_effect(patch)}",
		"fix": _fix(patch),
		"edits": edit.respell(patch),
		"cause": patch.access,
		"about": _about(patch),
	}
}

_effect(patch) := "this required patch will never find its value" if {
	patch.required
} else := "this patch will silently do nothing" if {
	patch.access == "read"
} else := "the API server will drop what this patch writes" if {
	patch.legacy
} else := "applying what this patch writes will fail"

_about(patch) := patch.target if patch.access == "write"

else := patch.ref

_fix(patch) := $`did you mean "{patch.nearest}"?` if {
	patch.nearest != ""
} else := $"use a field that exists, or add this one to the schema; {_parent(patch)} has {patch.choices}" if {
	patch.choices != ""
} else := $"use a field that exists, or add this one to the schema; {_parent(patch)} is of type {patch.known_type}"

_parent(patch) := patch.kind if patch.known == ""

else := patch.known
