# METADATA
# title: A patch or a template uses a path that the schema lacks
# custom:
#   severity: error
#   tools: [crossplane]
#   supersedes: [composed-invalid]
package rules.schemas["patch-path-unknown"]

import data.lib.edit

findings contains finding if {
	some patch in input.facts.unknown_patch_path
	not _prints_no_value(patch)
	finding := {
		"ref": patch.ref,
		"message": $"{patch.kind} has no field {patch.path}, so {_effect(patch)}",
		"fix": _fix(patch),
		"edits": edit.respell(patch),
		"cause": _cause(patch),
		"about": _about(patch),
	}
}

# no-value-rendered says more.
_prints_no_value(patch) if {
	some fact in input.facts.no_value
	fact.read == patch.path
	fact.file == patch.file
}

_cause(patch) := patch.path if patch.template

else := patch.access

_effect(patch) := "this expression will never find a value there" if {
	patch.template
} else := $"this patch will fail once {patch.known} is set" if {
	patch.access == "read"
	patch.known_type in {"array", "boolean", "integer", "number", "string"}
} else := "this required patch will never find its value" if {
	patch.required
} else := "this patch will silently do nothing" if {
	patch.access == "read"
} else := "the API server will drop what this patch writes" if {
	patch.legacy
} else := "applying what this patch writes will fail"

_about(patch) := patch.target if patch.access == "write"

else := patch.ref

_fix(patch) := "a field path has no JSONPath filters: use an index, or choose the item in a template" if {
	contains(patch.path, "[?(")
} else := $`did you mean "{patch.nearest}"?` if {
	patch.nearest != ""
} else := $"use one of {patch.choices}" if {
	patch.kind == "the request"
} else := $"use a field that exists, or add this one to the schema; {_parent(patch)} has {patch.choices}" if {
	patch.choices != ""
} else := $"use a field that exists, or add this one to the schema; {_parent(patch)} is of type {patch.known_type}"

_parent(patch) := patch.kind if patch.known == ""

else := patch.known
