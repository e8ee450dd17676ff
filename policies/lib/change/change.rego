# METADATA
# description: What the rules about a change ask of a step.
package lib.change

import data.lib.iac

# METADATA
# description: The steps that do something, which in a large project are few.
steps := [step | some step in input.steps; step.action != "same"]

# METADATA
# description: The changes that force a replacement, the certain ones first.
forcing(step) := array.concat(
	[change | some change in step.changes; change.forces; change.certain],
	[change | some change in step.changes; change.forces; not change.certain],
)

# METADATA
# description: The field that forces a replacement. It is empty for a deletion or a trigger.
blamed(step) := forcing(step)[0].path if count(forcing(step)) > 0

else := ""

# METADATA
# description: A change's path without its indexes, as the catalog names fields.
field(edit) := regex.replace(edit.path, `\[\d+\]`, "")

# METADATA
# description: A clause that says why a step deletes or replaces.
reason(step) := "it has left the configuration" if {
	step.action == "delete"
} else := "the state marks it as tainted" if {
	step.tainted
} else := $"{step.trigger} triggers it" if {
	step.trigger != ""
} else := $"{blamed(step)} cannot change in place"

# METADATA
# description: The related places for a replacement that follows from another resource's.
causes(step) := [{"ref": cause, "message": _consequence(cause)} |
	some cause in ({change.cause | some change in forcing(step)} | {step.trigger})
	iac.resources[cause]
]

_consequence(address) := $"{iac.label(iac.resources[address])} is {_done[iac.steps[address].action]}"

_done := {"create": "new", "update": "updated", "replace": "replaced"}

# METADATA
# description: The past participle of a destructive step's action.
fate := {"delete": "deleted", "replace": "replaced"}
