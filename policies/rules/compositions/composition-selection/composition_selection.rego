# METADATA
# title: An XR's reference or selector matches no Composition, or several
# custom:
#   severity: error
#   tools: [crossplane]
package rules.compositions["composition-selection"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.selection
	fact.matches == []
	finding := {
		"ref": fact.ref,
		"message": $"{_subject(fact)} will never be composed: no Composition of {fact.kind} {_wanted(fact)}",
		"fix": _choices(fact),
		"cause": "none",
	}
}

findings contains finding if {
	some fact in input.facts.selection
	count(fact.matches) > 1
	finding := {
		"ref": fact.ref,
		"severity": "warning",
		"message": $"{_subject(fact)} will get one of the Compositions {simulation.listing(fact.matches)}, at random",
		"fix": "name one with compositionRef, select by labels that only one has, or give the XRD a defaultCompositionRef",
		"cause": "several",
	}
}

findings contains finding if {
	some fact in input.facts.composite_type_mismatch
	finding := {
		"ref": fact.ref,
		"severity": _type_severity[fact.replaced],
		"message": concat("", [
			$"no XR will select Composition {fact.composition}: its compositeTypeRef has the {fact.field} {fact.got}, ",
			$"and Crossplane reconciles the XRD's XRs as {fact.want}",
		]),
		"fix": $"write {fact.field}: {fact.want}",
		"cause": fact.field,
	}
}

_subject(fact) := $"{fact.resource} of {fact.xr}" if {
	fact.resource != ""
} else := fact.xr

_wanted(fact) := $"is named {fact.name}" if {
	fact.method == "reference"
} else := $"has the labels {fact.labels}"

_choices(fact) := $`did you mean "{fact.nearest}"?` if {
	fact.nearest != ""
} else := $"choose among {simulation.listing(fact.candidates)}"

_type_severity := {true: "warning", false: "error"}
