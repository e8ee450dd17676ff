# METADATA
# description: Indexes over the input, and the questions that many rules ask of a subject.
package lib.iac

# METADATA
# description: The project's tool.
tool := input.project.tool

# METADATA
# description: Resources by address.
resources := {resource.address: resource | some resource in input.resources}

# METADATA
# description: The resources that the project creates, changes and deletes.
managed := [resource | some resource in input.resources; resource.mode == "managed"]

# METADATA
# description: The resources that have a secret among their inputs.
with_secrets := [resource | some resource in input.resources; resource.secrets[0]]

# METADATA
# description: Declarations by kind and then by name.
declarations := {kind: _declarations_of(kind) | some kind in _kinds}

_kinds contains declaration.kind if some declaration in input.declarations

_declarations_of(kind) := {declaration.name: declaration |
	some declaration in input.declarations
	declaration.kind == kind
}

# METADATA
# description: One of a declaration's inputs, or null.
setting(declaration, name) := object.get(declaration.inputs, name, null)

# METADATA
# description: Steps by address.
steps := {step.address: step | some step in input.steps}

# METADATA
# description: Holds when the value at a field path, or one that encloses it, is unknown.
is_unknown(subject, path) if {
	some unknown in subject.unknown
	encloses(unknown.path, path)
}

# METADATA
# description: Holds when a resource surely lacks the field of common that a list of keys leads to.
is_unset(resource, keys) if {
	object.get(resource.common, keys, null) == null
	every index, _ in keys {
		object.get(resource.common, array.slice(keys, 0, index + 1), false) != null
	}
}

# METADATA
# description: Holds when the second field path is the first, or lies under it.
encloses(outer, inner) if strings.any_prefix_match($"{inner}.", [$"{outer}.", $"{outer}["])

# METADATA
# description: What a message calls a resource. A URN is too long for a sentence.
label(resource) := $`{short_type(resource)} "{resource.name}"` if {
	startswith(resource.address, "urn:")
} else := resource.address

short_type(resource) := regex.replace(resource.type, `/[^:]*:`, ":")

# METADATA
# description: The related place for a resource that inherits create_before_destroy, if it does.
create_first_causes(resource) := [{"ref": dependent, "message": $"{dependent} passes on create_before_destroy"} |
	dependent := resource.lifecycle.create_first_from
	dependent != ""
]
