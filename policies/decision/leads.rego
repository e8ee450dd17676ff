package decision

# What each answer to an open question would do, given the answers so far.
leads := [object.union(effect(key, object.union(input.answers, {key: value})), {"key": key, "value": value}) |
	some key in missing
	some value in input.choices[key]
]

effect(key, answers) := {"effect": "rules-out", "tool": min(tools)} if {
	tools := tools_of(applying(exclusions, answers), key)
} else := {"effect": "allows", "tool": min(tools)} if {
	tools := tools_of(exclusions, key)
} else := {"effect": "points-to", "tool": min(tools & pointed_to(answers))} if {
	tools := tools_of(applying(pointers, answers), key)
} else := {"effect": "conflict", "tool": min(tools)} if {
	tools := tools_of(applying(pointers, answers), key)
} else := {"effect": "none", "tool": ""}

tools_of(rows, key) := {row.tool |
	some row in rows
	key in object.keys(row.when)
}
