package standalone

import (
	"cmp"
	"fmt"

	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

const (
	outputAPIVersion = "render.crossplane.io/v1beta1"
	composeReason    = "ComposeResources"
)

// addRoot puts all but the resources of the first XR's pass into the result.
func (j *job) addRoot(xr *composite, out *run.Output) {
	j.result.XR = reconciled(xr, out, j.IncludeFullXR)
	if j.IncludeContext {
		j.result.Context = function.Object{"apiVersion": outputAPIVersion, "kind": "Context", "fields": function.Shallow(function.Copy(out.Context))}
	}
	j.addEvents(xr, out)
}

// reconciled returns what a pass writes to an XR, laid over the XR itself if that is wanted.
func reconciled(xr *composite, out *run.Output, full bool) function.Object {
	metadata := function.Object{"name": function.Text(xr.object, "metadata", "name")}
	if namespace := function.Text(xr.object, "metadata", "namespace"); namespace != "" {
		metadata["namespace"] = namespace
	}
	written := function.Object{"apiVersion": xr.object["apiVersion"], "kind": xr.object["kind"], "metadata": metadata, "status": out.XR["status"]}
	written = run.WithOwnField(written, xr.legacy, "resourceRefs", run.References(xr.object, out.Resources))
	if full {
		written = function.Overlay(xr.object, written)
	}
	return withPlainConditions(written)
}

// withPlainConditions returns a copy in which conditions have Crossplane's fields only, and one time.
func withPlainConditions(object function.Object) function.Object {
	object = function.Copy(object)
	status, found := object["status"].(function.Object)
	if !found {
		return object
	}
	var conditions []any
	for _, written := range function.Objects(status, "conditions") {
		plain := function.Object{"lastTransitionTime": run.ConditionTime}
		for _, key := range []string{"type", "status", "reason"} {
			plain[key] = function.Text(written, key)
		}
		if message := function.Text(written, "message"); message != "" {
			plain["message"] = message
		}
		if generation := function.Get[int64](written, "observedGeneration"); generation != 0 {
			plain["observedGeneration"] = generation
		}
		conditions = append(conditions, plain)
	}
	// The real renderer prints null for a status that has none.
	status["conditions"] = conditions
	return object
}

// addEvents adds the events that Crossplane records on the XR.
func (j *job) addEvents(xr *composite, out *run.Output) {
	if !j.IncludeFunctionResults {
		return
	}
	add := func(severity, reason, message string) {
		j.result.Results = append(j.result.Results,
			function.Object{"apiVersion": outputAPIVersion, "kind": "Result", "severity": severity, "reason": reason, "message": message})
	}
	if selected, _ := run.OwnFields(xr.legacy).Child("compositionRef", "name").In(xr.object); selected != xr.composition.Name {
		add("Normal", "SelectComposition", "Successfully selected composition: "+xr.composition.Name)
	}
	for _, result := range out.Results {
		severity, message := "Normal", result.Message
		if result.Warning {
			severity = "Warning"
		}
		if result.Step != "" {
			message = fmt.Sprintf("Pipeline step %q: %s", result.Step, message)
		}
		add(severity, cmp.Or(result.Reason, composeReason), message)
	}
	for _, resource := range out.Resources {
		if !resource.Ready {
			add("Normal", composeReason, fmt.Sprintf("Composed resource %q is not yet ready", resource.Name))
		}
	}
}
