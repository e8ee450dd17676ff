# METADATA
# title: OpenTofu or Crossplane v2 refuses what the old tool takes, or reads it in another way
# custom:
#   severity: error
#   tools: [opentofu, crossplane]
#   scope: migration
package rules.migration["migration-blocked"]

findings contains finding if {
	some obstacle in input.obstacles
	finding := {
		"ref": obstacle.ref,
		"cause": obstacle.message,
		"severity": {true: "error", false: "warning"}[obstacle.blocks],
		"message": obstacle.message,
		"fix": obstacle.fix,
	}
}
