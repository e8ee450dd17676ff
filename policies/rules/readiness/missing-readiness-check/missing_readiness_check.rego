# METADATA
# title: A composed kind has no Ready condition, and nothing marks it ready
# custom:
#   severity: error
#   tools: [crossplane]
package rules.readiness["missing-readiness-check"]

import data.lib.simulation

findings contains finding if {
	some fact in input.facts.unready
	fact.reason == "no-condition"
	finding := {
		"ref": fact.ref,
		"message": concat("", [
			$"the XR will never be ready: {fact.resource} is a {fact.kind}, which has no Ready condition, ",
			"and no step marks it ready",
		]),
		"fix": _fix(fact),
		"edits": _edits(fact),
		"related": simulation.reproduce(fact, simulation.settled),
	}
}

_fix(fact) := $"add readinessChecks: [{object.get(_checks, fact.kind, "{type: None}")}]" if {
	not fact.templated
	not fact.language
} else := "end the pipeline with function-auto-ready, at v0.6.0 or later" if {
	fact.kind in _auto_ready_kinds
} else := `add the annotation "krm.kcl.dev/ready" = "True"` if {
	fact.language == "kcl"
} else := $"set rsp.desired.resources[{json.marshal(fact.resource)}].ready = fnv1.READY_TRUE" if {
	fact.language == "python"
} else := $`add the annotation {_ready_annotation}: "True"`

# The annotation says that a resource is ready as soon as it exists, which no workload is.
_edits(fact) := [{"op": "append", "path": "readinessChecks", "value": check}] if {
	not fact.templated
	not fact.language
	check := yaml.unmarshal(object.get(_checks, fact.kind, "{type: None}"))
} else := [{"op": "annotate", "path": [_ready_annotation], "value": "True"}] if {
	not fact.language
	not fact.kind in object.keys(_checks)
	not fact.kind in {"DaemonSet", "ReplicaSet"}
} else := []

_ready_annotation := "gotemplating.fn.crossplane.io/ready"

_checks := {
	"Deployment": `{type: MatchCondition, matchCondition: {type: Available, status: "True"}}`,
	"Job": `{type: MatchCondition, matchCondition: {type: Complete, status: "True"}}`,
	"Provider": `{type: MatchCondition, matchCondition: {type: Healthy, status: "True"}}`,
	"StatefulSet": "{type: NonEmpty, fieldPath: status.readyReplicas}",
	"Service": "{type: NonEmpty, fieldPath: spec.clusterIP}",
	"Ingress": "{type: NonEmpty, fieldPath: status.loadBalancer.ingress}",
	"PersistentVolumeClaim": "{type: MatchString, fieldPath: status.phase, matchString: Bound}",
}

_auto_ready_kinds := {
	"ConfigMap", "CronJob", "DaemonSet", "Deployment", "HorizontalPodAutoscaler", "Ingress", "Job", "Namespace",
	"PersistentVolumeClaim", "ReplicaSet", "Secret", "Service", "ServiceAccount", "StatefulSet",
}
