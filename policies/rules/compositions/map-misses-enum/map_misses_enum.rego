# METADATA
# title: A map transform lacks a value that the XRD allows
# custom:
#   severity: error
#   tools: [crossplane]
#   supersedes: [render-failed]
package rules.compositions["map-misses-enum"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.map_transform
	missing := simulation.listing(fact.missing)
	finding := {
		"ref": fact.ref,
		"message": $"the XRD allows {missing} in {fact.field}, which this map lacks, so such an XR will fail to render",
		"fix": $"add {missing} to the map, or use a match transform with a fallbackValue",
		"cause": [fact.field, fact.missing],
	}
}
