# METADATA
# title: An object uses what Crossplane v2 removed
# custom:
#   severity: error
#   tools: [crossplane]
#   supersedes: [xrd-invalid, render-failed]
package rules.compositions["removed-in-v2"]

findings contains finding if {
	some leftover in input.facts.v1_leftover
	feature := _features[leftover.feature]
	finding := {
		"ref": leftover.ref,
		"message": $"Crossplane v2 has no {feature.what}, so {_effect(leftover)}",
		"fix": feature.fix,
		"severity": {true: "error", false: "info"}[leftover.for_v2],
		"cause": leftover.feature,
	}
}

_effect(leftover) := $"it will refuse the {leftover.kind} {leftover.name}" if leftover.for_v2

else := $"the {leftover.kind} {leftover.name} must change before an upgrade"

_native := {
	"what": "resources or patchSets in a Composition's spec",
	"fix": "move them into the input of a function-patch-and-transform step",
}

_stores := {"what": "external secret stores", "fix": "compose a Secret, and export it with External Secrets Operator"}

_environment := {"what": "built-in environment", "fix": "use a function-environment-configs step"}

_controller := {"what": "ControllerConfig", "fix": "use a DeploymentRuntimeConfig, and runtimeConfigRef to refer to it"}

_features := {
	"mode": {
		"what": "Resources mode",
		"fix": "use mode: Pipeline with function-patch-and-transform, which takes the same resources and patchSets",
	},
	"claimNames": {
		"what": "claims for a v2 XRD",
		"fix": "remove claimNames, and let users create the XR itself with scope: Namespaced",
	},
	"connectionSecretKeys": {
		"what": "connection secrets for a v2 XRD",
		"fix": "remove connectionSecretKeys, and compose a Secret instead",
	},
	"resources": _native,
	"patchSets": _native,
	"environment": _environment,
	"environmentConfigRefs": _environment,
	"publishConnectionDetailsTo": _stores,
	"publishConnectionDetailsWithStoreConfigRef": _stores,
	"StoreConfig": _stores,
	"ControllerConfig": _controller,
	"controllerConfigRef": _controller,
	"package": {"what": "default registry or tag", "fix": "write the package as registry/repository:tag"},
}
