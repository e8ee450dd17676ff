# METADATA
# title: A resource of the source has no counterpart, or several
# custom:
#   severity: error
#   tools: [opentofu, pulumi, crossplane]
#   scope: migration
package rules.migration["migration-unmapped"]

import data.lib.iac

findings contains finding if {
	not input.to.failed
	some pair in input.pairs
	pair.to == null
	pair.departure != "delete"
	finding := {
		"ref": pair.from.ref,
		"severity": _severity(pair),
		"message": $"{iac.label(pair.from)} {_problem(pair)}",
		"fix": _fix(pair),
		"related": [_related(candidate) | some candidate in pair.candidates],
	}
}

_related(candidate) := {"ref": candidate.ref, "message": $"{iac.label(candidate)} could be it"}

_severity(pair) := "warning" if {
	pair.doubt != ""
	pair.candidates == []
} else := "error"

_problem(pair) := $"has no one counterpart in {input.to.path}: the match is ambiguous" if {
	pair.candidates != []
} else := $`is paired with "{pair.configured}" in the configuration, but {input.to.path} has no such resource left` if {
	pair.configured != ""
} else := $"has no counterpart that could be found in {input.to.path}: {pair.doubt}" if {
	pair.doubt != ""
} else := $"has no counterpart in {input.to.path}, so nothing will manage it once the source lets go"

_fix(pair) := $"name its counterpart in .iac-advisor.yaml: {_entry(pair)}" if {
	true in {pair.candidates != [], pair.configured != "", pair.doubt != ""}
} else := $"add a {pair.expected_type} that imports it, or {_otherwise}" if {
	pair.expected_type != ""
} else := $"add a resource that imports it, or {_otherwise}"

_entry(pair) := $`migration: \{pairs: \{{json.marshal(pair.from.address)}: NAME}}`

_otherwise := "name its counterpart under migration.pairs in .iac-advisor.yaml, or leave it out with --only"
