# METADATA
# title: A protected resource would be deleted or replaced, so the real run will stop
# custom:
#   severity: error
#   tools: [opentofu, pulumi]
#   needs_base: true
#   supersedes: [destroys-data]
package rules.replacement["protected-change"]

import data.lib.change
import data.lib.iac

findings contains finding if {
	some step in change.steps
	fate := change.fate[step.action]
	step.refused
	step.certain
	finding := {
		"ref": step.ref,
		"path": change.blamed(step),
		"message": $"the run will stop: {iac.label(step.before)} is protected, and would be {fate}: {change.reason(step)}",
		"fix": $"undo the change, or {_remedy[iac.tool]}",
		"related": change.causes(step),
	}
}

_remedy := {
	"opentofu": "remove prevent_destroy if the resource is meant to go",
	"pulumi": "deploy it once without protect if the resource is meant to go",
}
