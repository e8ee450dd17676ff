# METADATA
# title: The program requires a config key that another stack sets, and this one does not
# custom:
#   severity: error
#   tools: [pulumi]
package rules.schemas["config-missing"]

findings contains finding if {
	some fact in input.facts.unset_config
	count(fact.set_in) > 0
	finding := {
		"ref": fact.ref,
		"message": concat("", [
			$`stack {fact.stack} will fail: it does not set the required config key "{fact.key}", `,
			$"which is set for {concat(", ", fact.set_in)}",
		]),
		"fix": $"set it in Pulumi.{fact.stack}.yaml with `pulumi config set`, or give it a default in Pulumi.yaml",
	}
}

findings contains finding if {
	some fact in input.facts.unset_config
	count(fact.set_in) == 0
	fact.nearest != ""
	finding := {
		"ref": fact.ref,
		"message": concat("", [
			$`stack {fact.stack} will fail: it does not set the required config key "{fact.key}", `,
			$`but sets "{fact.nearest}", which nothing reads`,
		]),
		"fix": $"spell the key in the same way in the program and in Pulumi.{fact.stack}.yaml",
	}
}
