# METADATA
# title: A resource is created in a callback on a computed output, so a first preview hides it
# custom:
#   severity: warning
#   tools: [pulumi]
package rules.outputs["resource-in-apply"]

import data.lib.iac

findings contains finding if {
	some fact in input.facts.resource_in_callback
	finding := {
		"ref": fact.ref,
		"message": concat("", [
			$"{iac.label(iac.resources[fact.address])} is created in a callback on a computed output, ",
			"so a preview leaves it out, or shows it as deleted, whenever that output is unknown",
		]),
		"fix": $"create it outside {_callback}, and pass the Output as its input",
	}
}

default _callback := "apply"

_callback := "ApplyT" if input.project.language == "go"
