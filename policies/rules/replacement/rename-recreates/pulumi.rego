package rules.replacement["rename-recreates"]

import data.lib.iac

_alias_fix(step) := $"add to its options: {_alias(step)}"

_alias(step) := sprintf(_alias_forms[input.project.language][form], [json.marshal(value)]) if {
	[form, value] := _former(step)
} else := $"aliases: [{json.marshal(step.before.address)}]"

# A name, unlike a URN, holds in every stack.
_former(step) := ["name", step.before.name] if {
	_type_path(step.before) == _type_path(iac.resources[step.successor])
} else := ["unparented", step.before.name] if {
	_type_path(step.before) == step.before.type
} else := ["urn", step.before.address]

_type_path(resource) := split(resource.address, "::")[2]

_alias_forms := {
	"nodejs": {
		"name": "aliases: [{ name: %s }]",
		"unparented": "aliases: [{ name: %s, parent: pulumi.rootStackResource }]",
		"urn": "aliases: [%s]",
	},
	"yaml": {
		"name": "aliases: [{name: %s}]",
		"unparented": "aliases: [{name: %s, noParent: true}]",
		"urn": "aliases: [%s]",
	},
	"hcl": {
		"name": "pulumi { aliases = [{ name = %s }] }",
		"unparented": "pulumi { aliases = [{ name = %s, no_parent = true }] }",
		"urn": "pulumi { aliases = [%s] }",
	},
	"python": {
		"name": "aliases=[pulumi.Alias(name=%s)]",
		"unparented": "aliases=[pulumi.Alias(name=%s, parent=pulumi.ROOT_STACK_RESOURCE)]",
		"urn": "aliases=[%s]",
	},
	"go": {
		"name": "pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(%s)}})",
		"unparented": "pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(%s), NoParent: pulumi.Bool(true)}})",
		"urn": "pulumi.Aliases([]pulumi.Alias{{URN: pulumi.URN(%s)}})",
	},
}
