# METADATA
# title: The API server or Crossplane would refuse an XRD
# custom:
#   severity: error
#   tools: [crossplane]
package rules.schemas["xrd-invalid"]

import data.lib.violation

findings contains finding if {
	some fault in input.facts.xrd_violation
	finding := {
		"ref": fault.ref,
		"message": $"the XRD {fault.name} will be refused: {fault.field} {fault.problem}",
		"fix": _fix(fault),
		"cause": fault.path,
	}
}

_fix(fault) := "give the field a type, or set x-kubernetes-preserve-unknown-fields: true" if {
	fault.reason == "required"
	endswith(fault.path, ".type")
	contains(fault.path, "openAPIV3Schema")
} else := "say what the list holds under items" if {
	endswith(fault.path, ".items")
} else := "list the names of required fields under the parent's required" if {
	fault.reason == "type"
	endswith(fault.path, ".required")
} else := "use a default that the field's own schema accepts" if {
	regex.match(`\.default($|[.\[])`, fault.path)
} else := "bound the lists, maps and strings that the rule reads, with maxItems, maxProperties and maxLength" if {
	contains(fault.problem, "cost")
} else := "correct the CEL expression" if {
	contains(fault.path, "x-kubernetes-validations")
} else := violation.fix(fault)
