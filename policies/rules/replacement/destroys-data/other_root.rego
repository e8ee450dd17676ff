package rules.replacement["destroys-data"]

findings contains finding if {
	some moved in input.facts.moved_resource
	moved.holds_data
	count(moved.forcing) > 0
	finding := {
		"ref": moved.ref,
		"message": concat("", [
			$"{moved.address} will be imported from {moved.project} and then replaced, and its data lost: ",
			$"{concat(", ", moved.forcing)} cannot change in place",
		]),
		"fix": $"keep the value that {moved.former} has in {moved.project}",
	}
}
