# METADATA
# description: Words for the facts that say how an object breaks its schema.
package lib.violation

# METADATA
# description: What to do about a violation.
fix(fault) := $"move it to {fault.belongs}" if {
	object.get(fault, "belongs", "") != ""
} else := $`did you mean "{fault.nearest}"?` if {
	fault.nearest != ""
} else := $"remove it; the fields here are {fault.choices}" if {
	fault.reason == "unknown-field"
	fault.choices != ""
} else := $"use one of {fault.choices}" if {
	fault.choices != ""
} else := _type_fix(fault) if {
	fault.reason == "type"
	fault.want != ""
} else := object.get(_fixes, fault.reason, "change the value")

_fixes := {
	"unknown-field": "remove it",
	"required": "add the field",
	"duplicate": "remove one of the two items",
	"transition": "undo the change, or create a new object with the new value and move to it",
	"rule": "change the fields that the rule reads",
}

_type_fix(fault) := "quote the value; unquoted, YAML reads yes, no, on, off, true and false as booleans" if {
	[fault.want, fault.got] == ["a string", "a boolean"]
} else := "quote the value" if {
	[fault.want, fault.got] == ["a string", "a number"]
} else := $"write {fault.want}, without quotes or a unit" if {
	fault.want in {"an integer", "a number"}
	fault.got == "a string"
} else := $"write {fault.want}"

# METADATA
# description: The field that a violation is about, for a sentence.
field(fault) := "the object" if fault.path == ""

else := fault.path
