# METADATA
# title: Two roots write one state, or a root's state has another address
# custom:
#   severity: error
#   tools: [opentofu]
#   needs: [facts]
package rules.projects["state-conflict"]

findings contains finding if {
	some shared in input.facts.shared_state
	finding := {
		"ref": shared.ref,
		"message": concat(": ", [
			$"{_others(shared.others)} the same state{_named(shared.state)}",
			"an apply in one root destroys what the other made",
		]),
		"fix": "give each root a state of its own",
		"cause": ["shared"],
	}
}

findings contains finding if {
	some changed in input.facts.changed_state
	finding := {
		"ref": changed.ref,
		"severity": "warning",
		"message": $"the address of the state changes{_from_to(changed)}, so the next plan may start from nothing",
		"fix": "keep the address, or copy the state with `init -migrate-state` before the next plan",
		"cause": ["changed"],
	}
}

_others(others) := $"{others[0]} has" if count(others) == 1

_others(others) := $"{others[0]} and {count(others) - 1} more have" if count(others) > 1

_named("") := ""

_named(state) := $" ({state})" if state != ""

_from_to(changed) := $" from {changed.former} to {changed.state}" if {
	changed.former != ""
	changed.state != ""
} else := ""
