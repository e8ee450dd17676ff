# METADATA
# description: How to word the facts that come from simulating a Composition.
package lib.simulation

# METADATA
# description: The related places of a finding that tell how to reproduce it, by some events on the fact's XR.
reproduce(fact, events) := [{"ref": fact.ref, "path": "xr", "message": _steps(fact, events)}] if {
	fact.xr != ""
} else := []

_steps(fact, events) := $"to reproduce, create {fact.xr}, such as spec: {fact.spec}, {events}" if {
	fact.made_up
} else := $"to reproduce, create {fact.xr} {events}"

# METADATA
# description: The events that lead up to a pass.
# scope: document
until_pass(1) := "and let it reconcile once, with nothing observed"

until_pass(pass) := $"and let what it composes become ready, until pass {pass}" if pass > 1

# METADATA
# description: The events that lead to the fixed point.
settled := "and let all that it composes become healthy"

# METADATA
# description: Names as a sentence lists them.
# scope: document
listing(names) := names[0] if count(names) == 1

listing(names) := concat(" and ", [concat(", ", array.slice(names, 0, last)), names[last]]) if {
	last := count(names) - 1
	last > 0
}
