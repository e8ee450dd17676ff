# METADATA
# title: A resource, data source or provider block breaks the provider's schema
# custom:
#   severity: error
#   tools: [opentofu, pulumi]
#   needs: [facts]
package rules.schemas["input-invalid"]

import data.lib.edit

findings contains finding if {
	some fault in input.facts.invalid_input
	finding := {
		"ref": fault.ref,
		"message": _message(fault),
		"fix": _fix(fault),
		"edits": edit.respell(fault),
		"cause": [fault.problem, fault.path, fault.name],
		"severity": _severity(fault),
	}
}

_severity(fault) := "error" if {
	fault.certain
} else := "warning"

_message(fault) := fault.message if {
	fault.certain
} else := fault.message if {
	fault.problem in {"ignored argument", "absent output", "absent asset"}
} else := $"{fault.message}, as far as the recorded versions of the provider show"

_fix(fault) := $`did you mean "{fault.nearest}"?` if {
	fault.nearest != ""
} else := "correct the path, or list it in .gitignore if a build creates it" if {
	fault.problem == "absent asset"
} else := "check it against your version of the package" if {
	not fault.certain
	input.project.tool == "pulumi"
} else := "check it against your version of the provider, or give that version's schema to --schemas" if {
	not fault.certain
} else := object.get(_fixes, fault.problem, "give it a value that the provider takes")

_fixes := {
	"unknown type": "use a type that this version of the provider has",
	"unknown argument": "remove it, or use the name that this version of the provider has",
	"ignored argument": "remove it, or move it to where this version of the package takes it",
	"unknown block": "remove it, or use the name that this version of the provider has",
	"unknown attribute": "read an attribute that this version of the provider has",
	"absent output": "read an output that the resource has",
	"argument as block": "write it as NAME = VALUE",
	"block as argument": "write it as NAME { ... }",
	"missing": "add it",
	"read-only": "remove it",
	"conflict": "set only one of them",
	"too many": "remove the extra ones",
	"too few": "add the missing ones",
	"wrong step": "correct the reference",
}
