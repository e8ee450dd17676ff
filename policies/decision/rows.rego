package decision

facts_of(answers) := object.union(answers, {"has_hcl": "opentofu" in input.current})

applying(rows, answers) := [row |
	facts := facts_of(answers)
	some row in rows
	object.subset(facts, row.when)
	not excepted(row, facts)
]

excepted(row, facts) if object.subset(facts, row.unless)

excluded(answers) := {row.tool | some row in applying(exclusions, answers)}

pointed_to(answers) := {row.tool | some row in applying(pointers, answers)} - (excluded(answers) | barred)

kept(answers) := current - excluded(answers)

obstacles(answers) := array.concat(applying(exclusions, answers), bars)

# The tools that the table gives when an unanswered key makes no row apply.
tools_for(answers) := {"ansible"} | current if {
	answers.configures_hosts
} else := tools if {
	pointed_to(answers) != set()
	tools := pointed_to(answers) | {row.tool | some row in staying(answers)}
} else := tools if {
	tools := kept(answers)
	tools != set()
} else := current if {
	"opentofu" in barred
} else := {"opentofu"}

entry(row) := {
	"id": row.id,
	"tool": row.tool,
	"reason": row.reason,
	"facts": sort({fact_name(key) | some key, _ in row.when}),
}

fact_name("has_hcl") := "current"

fact_name(key) := key if key != "has_hcl"
