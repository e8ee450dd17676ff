# METADATA
# title: An Output is made into a string, so the SDK's warning text is deployed in place of its value
# custom:
#   severity: error
#   tools: [pulumi]
package rules.outputs["output-to-string"]

import data.lib.iac

findings contains finding if {
	some fact in input.facts.output_to_string
	finding := {
		"ref": fact.ref,
		"path": fact.path,
		"message": $"{_place(fact)} will hold the SDK's warning about {fact.method}, not the value of the Output in it",
		"fix": _fix(fact),
	}
}

_place(fact) := $`the export "{fact.name}"` if {
	fact.export
} else := $"the name of {iac.label(iac.resources[fact.address])}" if {
	fact.path == ""
} else := $"{fact.path} of {iac.label(iac.resources[fact.address])}"

_fix(fact) := "name the resource with a plain string: a name cannot wait for an Output" if {
	fact.path == ""
} else := _fixes[fact.method]

_fixes := {
	"toString": "build the string with pulumi.interpolate, pulumi.concat or .apply()",
	"ToString": "build the string with Output.Format or .Apply()",
	"toJSON": "use pulumi.jsonStringify in place of JSON.stringify, and give it outputs, not whole resources",
	"__str__": "build the string with pulumi.Output.format, pulumi.Output.concat or .apply()",
}
