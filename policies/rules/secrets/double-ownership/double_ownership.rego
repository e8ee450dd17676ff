# METADATA
# title: Two owners manage one physical resource
# custom:
#   severity: error
#   tools: [opentofu, pulumi, crossplane]
#   scope: repository
package rules.secrets["double-ownership"]

import data.lib.iac
import data.lib.pairs

findings contains finding if {
	some owners in pairs.grouped(_owners)
	count(owners) > 1
	some owner in owners
	others := {other | some other in owners; other.project != owner.project}
	count(others) > 0
	finding := {
		"ref": owner.ref,
		"path": owner.path,
		"severity": _severity(owners),
		"message": $`{owner.label} manages "{owner.name}", which {min(others).project} manages too: each undoes the other`,
		"fix": $"keep one owner; {_reading[owner.tool]}",
		"related": [_related(other) | some other in array.slice(sort(others), 0, 5)],
	}
}

findings contains finding if {
	some project in input.projects
	some fact in project.facts.shared_resource
	finding := {
		"ref": fact.ref,
		"severity": {true: "error", false: "warning"}[fact.certain],
		"message": $`{fact.address} manages "{fact.name}", which {fact.other} manages too: each undoes the other`,
		"fix": $"keep one owner; {_reading[project.tool]}",
		"related": [{"ref": fact.ref, "path": "other", "message": $"{fact.other} has the same name"}],
	}
}

_related(other) := {"ref": other.ref, "path": other.path, "message": $"{other.label} has the same name"}

_owners contains [key, owner] if {
	some project in input.projects
	not project.reusable
	some resource in project.resources
	resource.mode == "managed"
	not resource.uncertain
	is_string(resource.physical.name)
	is_array(resource.physical.within)
	key := [resource.catalog.id, resource.physical.name, resource.physical.within, _scope(resource)]
	owner := {
		"ref": resource.ref, "path": resource.physical.path, "name": resource.physical.name,
		"label": iac.label(resource), "imports": resource.lifecycle["import"],
		"tool": project.tool, "project": $"the {project.tool} project at {project.path}",
	}
}

# Undefined where the scope is unknown, as an AWS account mostly is.
_scope(resource) := [] if resource.catalog.name_scope == "global"

_scope(resource) := [resource.provider.account] if {
	resource.catalog.name_scope == "account"
	resource.provider.account != ""
}

_scope(resource) := [resource.provider.account, resource.provider.region] if {
	resource.catalog.name_scope == "region"
	resource.provider.account != ""
	resource.provider.region != ""
}

# Two owners are the expected middle step of a move into a tool that runs only when asked.
_severity(owners) := "info" if {
	some owner in owners
	owner.imports
	owner.tool != "crossplane"
} else := "error"

_reading := {
	"opentofu": "here, a data source reads it without managing it",
	"pulumi": "here, the resource's get method reads it without managing it",
	"crossplane": "here, managementPolicies: [Observe] reads it without managing it",
}
