package rules.secrets["double-ownership"]

import data.lib.iac
import data.lib.migration

# In a migration, a tool that runs only when asked may share an object for a while. Crossplane may not.
findings contains finding if {
	input.to.tool == "crossplane"
	some pair in migration.matched
	pair.to.mode == "managed"
	pair.departure == ""
	pair.adopts
	not pair.other_id
	finding := {
		"ref": pair.to.ref,
		"message": $"{iac.label(pair.to)} manages what {input.from.path} still manages: each undoes the other",
		"fix": "set managementPolicies: [Observe] until the source has forgotten it",
		"related": [{"ref": pair.from.ref, "message": $"{iac.label(pair.from)} is the other owner"}],
	}
}
