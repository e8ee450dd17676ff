package lib.violation_test

import data.lib.violation

plain := {"reason": "bound", "nearest": "", "choices": "", "want": "", "got": ""}

test_fix[expected] if {
	some expected, fault in {
		"move it to spec.crossplane.compositionRef": {"belongs": "spec.crossplane.compositionRef", "nearest": "other"},
		`did you mean "size"?`: {"nearest": "size", "choices": "size, zone"},
		"remove it; the fields here are size, zone": {"reason": "unknown-field", "choices": "size, zone"},
		"use one of a, b": {"reason": "enum", "choices": "a, b"},
		"quote the value": {"reason": "type", "want": "a string", "got": "a number"},
		"write an integer, without quotes or a unit": {"reason": "type", "want": "an integer", "got": "a string"},
		"write a list": {"reason": "type", "want": "a list", "got": "a string"},
		"add the field": {"reason": "required"},
		"change the value": {},
	}
	violation.fix(object.union(plain, fault)) == expected
}

test_the_root_has_a_name if violation.field({"path": ""}) == "the object"
