package rules.secrets["unmarked-secret"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.secret_copy
	[place, fix] := _crossplane_sink(fact.sink, fact)
	finding := {
		"ref": fact.ref,
		"severity": {true: "warning", false: "error"}[fact.evidence == "name"],
		"message": $"{fact.source} will be in clear in {place}",
		"fix": fix,
		"cause": fact.path,
		"related": simulation.reproduce(fact, simulation.settled),
	}
}

_crossplane_sink("config-map", fact) := [
	$"{fact.path} of the ConfigMap {fact.resource}",
	"put it in a Secret, and only the Secret's name here",
]

_crossplane_sink("env", fact) := [
	$"an environment variable of {fact.resource}, for all who may read that object",
	"use valueFrom.secretKeyRef in place of value",
]

_crossplane_sink("status", fact) := [
	$"the XR's {fact.path}",
	"compose a Secret for it, and put only the Secret's name in the status",
]
