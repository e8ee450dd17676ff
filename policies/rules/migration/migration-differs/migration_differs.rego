# METADATA
# title: A counterpart's input differs from the source's, so the first plan is no no-op
# custom:
#   severity: warning
#   tools: [opentofu, pulumi, crossplane]
#   scope: migration
package rules.migration["migration-differs"]

import data.lib.iac
import data.lib.migration

findings contains finding if {
	some pair in migration.matched
	some difference in pair.differences
	finding := {
		"ref": pair.to.ref,
		"path": difference.path,
		"cause": difference.path,
		"severity": {true: "error", false: "warning"}[difference.forces],
		"message": $"{iac.label(pair.to)} {_effect(difference)}: {_contrast(difference)}",
		"fix": _fix(difference),
		"related": [_related(pair.from, difference.from_path)],
	}
}

_related(source, path) := {"ref": source.ref, "path": path, "message": $"the source is {iac.label(source)}"}

_effect(difference) := "will be changed" if {
	not difference.forces
} else := "will ask for a change that its provider refuses" if {
	input.to.tool == "crossplane"
} else := "will be replaced"

_contrast(difference) := $"{difference.path} is not set, so Pulumi generates a new name" if {
	difference.auto_named
} else := $`it loses the default tags of the source's provider: {concat(", ", difference.default_tags)}` if {
	count(difference.default_tags) > 0
} else := $"{difference.path} is {_shown(difference.to)} here, and {_shown(difference.from)} in the source"

_shown(value) := "not set" if {
	value == ""
} else := value

_default_tags := {
	"opentofu": "give its provider the same default_tags or default_labels",
	"pulumi": "set the same aws:defaultTags or gcp:defaultLabels, in the stack's configuration or on its provider",
	"crossplane": "add them to its own tags, since a managed resource has no default ones",
}

_fix(difference) := _default_tags[input.to.tool] if {
	count(difference.default_tags) > 0
} else := $"set {difference.path} to the name that the object has" if {
	difference.auto_named
	difference.from == ""
} else := $"leave {difference.path} out, and make the change after the move" if {
	difference.from == ""
} else := $"set {difference.path} to {difference.from}" if {
	difference.auto_named
} else := $"set {difference.path} as the source does, and make any change after the move"
