# METADATA
# title: A change to an XRD breaks the XRs that exist
# custom:
#   severity: error
#   tools: [crossplane]
#   needs_base: true
package rules.schemas["xrd-breaking-change"]

findings contains finding if {
	some change in input.facts.xrd_change
	finding := {
		"ref": change.ref,
		"message": _message(change),
		"fix": object.get(_fixes, change.change, "keep this version as it was, and make the change in a new version"),
		"severity": {true: "error", false: "info"}[change.certain],
		"cause": [change.version, change.field, change.change],
	}
}

_message(change) := $"{change.field} {change.problem}, but it cannot change, so the API server will refuse the XRD" if {
	change.change == "immutable"
} else := $"the XRD of {change.kind} is deleted, so Crossplane will delete all its XRs, with all that they compose" if {
	change.change == "deleted"
} else := $"{change.kind} {change.problem}, so the XRs that use it will no longer be reconciled" if {
	change.change == "composition"
} else := $"{change.kind} {change.problem}, so the claims that exist will be left with no definition" if {
	change.change == "claim"
} else := $"{change.kind} {change.version} {change.problem}, so whatever still applies that version will fail" if {
	change.change == "version"
} else := $"{_field(change)} {change.problem}, so XRs that set it will lose it or be refused" if {
	change.change == "field"
} else := $"{_field(change)} {change.problem}, so XRs that were valid will be refused" if {
	change.certain
} else := $"{_field(change)} {change.problem}, so XRs that were valid may be refused"

_field(change) := $"{change.kind} {change.version}" if change.field == ""

else := $"{change.field} of {change.kind} {change.version}"

_fixes := {
	"immutable": "leave this XRD as it was, and define the new API in an XRD of its own",
	"deleted": "keep the XRD until no cluster has an XR of its kind",
	"composition": "keep the Composition until no XR in any cluster has it as its compositionRef",
	"claim": "keep claimNames until no claim is left",
	"version": "keep serving it with deprecated: true until nothing uses it",
	"required": "give the field a default, or leave it optional",
	"field": "keep the field, and say in its description that it is deprecated",
}
