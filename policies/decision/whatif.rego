package decision

# Every way to answer the open questions.
completions(answers) := [full |
	some changed_by in options(answers, "changed_by")
	some plan_review in options(answers, "plan_review")
	some drift in options(answers, "drift")
	some production_cluster in options(answers, "production_cluster")
	some needs_program_logic in options(answers, "needs_program_logic")
	some configures_hosts in options(answers, "configures_hosts")
	full := {
		"changed_by": changed_by,
		"plan_review": plan_review,
		"drift": drift,
		"production_cluster": production_cluster,
		"needs_program_logic": needs_program_logic,
		"configures_hosts": configures_hosts,
	}
]

options(answers, key) := [answers[key]] if {
	key in object.keys(answers)
} else := input.choices[key]

# A result stands when something is answered, and the open answers can only add a tool to it.
# Work inside servers is left out:
# it would put the group beyond all three tools, so it is asked but not waited for.
stands(answers) if {
	count(answers) > 0
	tools := tools_for(answers)
	every full in completions(object.union({"configures_hosts": false}, answers)) {
		object.subset(tools_for(full), tools)
	}
}

verdict(answers) := {"recommendation": label(tools), "tools": sort(tools)} if {
	stands(answers)
	tools := tools_for(answers)
} else := {"recommendation": "undecided", "tools": []}

label(tools) := "split" if count(tools) > 1

label(tools) := min(tools) if count(tools) == 1

missing contains key if {
	some key in (object.keys(input.choices) - object.keys(input.answers))
	matters(key)
}

matters(key) if {
	some full in completions(object.union(input.answers, {key: input.choices[key][0]}))
	some value in input.choices[key]
	tools_for(object.union(full, {key: value})) != tools_for(full)
}

# An answer that opens a conflict matters too, though the tools stay the same.
matters(key) if {
	some full in completions(input.answers)
	not full.configures_hosts
	(tools_of(applying(pointers, full), key) & barred) - excluded(full) != set()
}

would_change contains object.union(other, {"key": key, "value": value}) if {
	some key, values in input.choices
	some value in values
	other := verdict(object.union(input.answers, {key: value}))
	other != given
}

given := verdict(input.answers)
