# METADATA
# title: A project reads an output that the linked project lacks
# custom:
#   severity: error
#   tools: [opentofu, pulumi]
#   needs: [facts]
package rules.projects["output-missing"]

findings contains finding if {
	some read in input.facts.missing_output
	_fails(read)
	finding := {
		"ref": read.ref,
		"message": _message(read),
		"fix": _fix(read),
		"cause": [read.output],
	}
}

_fails(read) if not read.optional

# Code that got a value until now will get none.
_fails(read) if read.dropped

_message(read) := $`the output "{read.output}" of {read.project} is sensitive, so nonsensitive_values lacks it` if {
	read.sensitive
} else := $`this change drops the output "{read.output}" of {read.project}, which is still read here` if {
	read.dropped
} else := $`the project at the top of the repository has no output "{read.output}"` if {
	read.project == "."
} else := $`{read.project} has no output "{read.output}"`

_fix(read) := "read it from values" if {
	read.sensitive
} else := $"keep the output in {read.project} until nothing reads it" if {
	read.dropped
} else := $`did you mean "{read.nearest}"?` if {
	read.nearest != ""
} else := $"add the output to {read.project}, or correct the name"
