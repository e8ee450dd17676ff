# METADATA
# title: A project's file does not parse
# custom:
#   severity: error
#   tools: [opentofu, pulumi, crossplane]
#   needs: [facts]
package rules.schemas["invalid-syntax"]

findings contains finding if {
	some fault in input.facts.syntax_error
	finding := {
		"ref": fault.ref,
		"message": fault.message,
		"fix": "correct the syntax; what this file defines is not checked until it parses",
	}
}
