# METADATA
# description: What the rules of a migration share.
package lib.migration

# METADATA
# description: The pairs that have a counterpart.
matched := [pair | some pair in input.pairs; pair.to != null]

# METADATA
# description: A Pulumi resource option with its value, as the target's language writes it.
option(name, value) := $"pulumi.ResourceOptions({_python[name]}={_python_value(value)})" if {
	input.to.language == "python"
} else := $"pulumi.{upper(substring(name, 0, 1))}{substring(name, 1, -1)}({_go_value(name, value)})" if {
	input.to.language == "go"
} else := $"{name}: {json.marshal(value)}"

_python := {
	"import": "import_", "protect": "protect", "ignoreChanges": "ignore_changes",
	"retainOnDelete": "retain_on_delete", "deleteBeforeReplace": "delete_before_replace",
}

_python_value(value) := "True" if {
	value == true
} else := json.marshal(value)

_go_value(name, value) := $"pulumi.ID({json.marshal(value)})" if {
	name == "import"
} else := $`[]string\{{trim(json.marshal(value), "[]")}}` if {
	is_array(value)
} else := json.marshal(value)

# METADATA
# description: A string as HCL writes it, so that it stays text.
hcl_string(text) := strings.replace_n({"${": "$${", "%{": "%%{"}, json.marshal(text))
