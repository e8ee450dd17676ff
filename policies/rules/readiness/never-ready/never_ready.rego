# METADATA
# title: The XR can never get all its resources, or never become ready
# custom:
#   severity: error
#   tools: [crossplane]
package rules.readiness["never-ready"]

import data.lib.simulation

findings contains finding if {
	some kind in ["unready", "deadlock"]
	some fact in input.facts[kind]
	[message, fix] := _wording(fact.reason, fact)
	finding := {
		"ref": fact.ref,
		"message": message,
		"fix": fix,
		"cause": fact.reason,
		"related": simulation.reproduce(fact, simulation.settled),
	}
}

_wording("no-step", fact) := [
	$"the XR will never be ready: no step sets the readiness of {fact.resource}, even once that {fact.kind} is Ready",
	"end the pipeline with a step of function-auto-ready",
]

_wording("annotation", fact) := [
	$`the XR will never be ready: the ready annotation of {fact.resource} is not "True" even when all is healthy`,
	`make it "True" once the resource is healthy, or leave it to function-auto-ready`,
]

_wording("absent-condition", fact) := [
	$"{_outcome(fact)}: this waits for the condition {fact.condition} of {fact.resource}, which a {fact.kind} never has",
	_other_condition(fact),
]

_wording("absent-field", fact) := [
	$"the XR will never be ready: this waits for {fact.field} of {fact.resource}, which a {fact.kind} never has",
	"check a field or a condition that the kind has, or use type: None",
]

_wording("match-integer", fact) := [
	$"the XR will never be ready: the function reads {fact.field} as a float, so MatchInteger never passes",
	"check a condition, or use type: NonEmpty",
]

_wording("cycle", fact) := [
	$"{simulation.listing(fact.cycle)} will never be created: {_cycle(fact)}{_hidden(fact)}",
	"let one of them be created without waiting",
]

_wording("unknown-resource", fact) := [
	$"{fact.resource} will never be created: it waits for {fact.awaited}, which the Composition never composes",
	_other_resource(fact),
]

_wording("never-written", fact) := [
	$"{fact.resource} will never be created: it requires the XR's {fact.field}, which no patch writes",
	$"add a ToCompositeFieldPath patch that writes {fact.field}",
]

_wording("sequenced-early", fact) := [
	$"{fact.resource} will never be created: function-sequencer runs before the step that marks {fact.awaited} ready",
	"move function-sequencer after that step",
]

_outcome(fact) := $"{simulation.listing(fact.waiting)} will never come up" if {
	fact.waiting
} else := "the XR will never be ready"

_other_condition(fact) := $"wait for the condition {fact.conditions[0]}" if {
	fact.conditions != []
} else := $"a {fact.kind} is ready as soon as it exists, so do not wait for a condition"

_other_resource(fact) := $`did you mean "{fact.nearest}"?` if {
	fact.nearest != ""
} else := $"compose {fact.awaited}, or do not wait for it"

_cycle(fact) := "it waits for itself" if {
	count(fact.cycle) == 1
} else := "they wait for each other"

_hidden(fact) := ", and the XR will report Ready all the same" if {
	fact.reports_ready
} else := ""
