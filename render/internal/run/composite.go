package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/uuid"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// ConditionTime is the time of every condition and of all else in a simulation,
// as in the real renderer's output.
const ConditionTime = "2024-01-01T00:00:00Z"

// UID returns an XR's uid, or the one that the real renderer derives for it.
func UID(xr function.Object) string {
	if uid := function.Text(xr, "metadata", "uid"); uid != "" {
		return uid
	}
	identity := fmt.Appendf(nil, "%s, Kind=%s\x00%s\x00%s", xr["apiVersion"], xr["kind"], function.Text(xr, "metadata", "namespace"), function.Text(xr, "metadata", "name"))
	return uuid.NewSHA1(uuid.Nil, identity).String()
}

// OwnFields returns the path under which an XR keeps Crossplane's own fields.
func OwnFields(legacyXR bool) model.Path {
	if legacyXR {
		return model.Path{"spec"}
	}
	return model.Path{"spec", "crossplane"}
}

// WithOwnField returns a copy of an XR with one of Crossplane's own fields set.
func WithOwnField(xr function.Object, legacyXR bool, key string, value any) function.Object {
	return function.WithPath(xr, OwnFields(legacyXR).Child(key), value)
}

// configure returns the XR as functions observe it.
func (c *Composition) configure(in *Input) function.Object {
	xr := WithOwnField(in.XR, in.LegacyXR, "compositionRef", function.Object{"name": c.Name})
	metadata := function.With(function.Get[function.Object](xr, "metadata"), "uid", UID(xr))
	if function.Text(metadata, "labels", CompositeLabel) == "" {
		metadata["labels"] = withStrings(metadata["labels"], function.Object{CompositeLabel: function.Text(metadata, "name")})
	}
	composition, _ := c.doc.Value.(function.Object)
	spec := function.Get[function.Object](xr, "spec")
	namespace := function.Text(composition, "spec", "writeConnectionSecretsToNamespace")
	if in.LegacyXR && namespace != "" && spec["writeConnectionSecretToRef"] == nil {
		spec["writeConnectionSecretToRef"] = function.Object{"name": metadata["uid"], "namespace": namespace}
	}
	status := function.Get[function.Object](xr, "status")
	conditions := SetCondition(slices.Clone(function.Get[[]any](status, "conditions")), Condition("Responsive", "True", "WatchCircuitClosed", ""))
	xr["metadata"] = metadata
	xr["status"] = function.With(status, "conditions", conditions)
	return xr
}

// conclude writes the XR's references, status and conditions.
func (c *Composition) conclude(out *Output, xr function.Object, legacyXR bool) {
	if c.Legacy {
		// Resources mode can patch any field of the XR.
		xr = function.Overlay(xr, out.Desired.Object)
	}
	out.XR = WithOwnField(xr, legacyXR, "resourceRefs", References(xr, out.Resources))
	status := function.Shallow(function.Get[function.Object](out.Desired.Object, "status"))
	conditions := slices.Clone(function.Get[[]any](status, "conditions"))
	for _, earlier := range function.Objects(xr, "status", "conditions") {
		conditions = SetCondition(conditions, earlier)
	}
	for _, given := range out.Conditions {
		if function.IsSystemCondition(given.GetType()) || given.GetType() == "Responsive" {
			continue
		}
		conditions = SetCondition(conditions, Condition(given.GetType(), statusWord(given.GetStatus()), given.GetReason(), given.GetMessage()))
		forClaim := function.Get[[]any](status, "claimConditionTypes")
		if legacyXR && given.GetTarget() == fnv1.Target_TARGET_COMPOSITE_AND_CLAIM && !slices.Contains(forClaim, any(given.GetType())) {
			status["claimConditionTypes"] = append(slices.Clip(forClaim), given.GetType())
		}
	}
	ready := out.readiness()
	out.Ready = ready["status"] == "True"
	status["conditions"] = SetCondition(SetCondition(conditions, Condition("Synced", "True", "ReconcileSuccess", "")), ready)
	out.XR["status"] = status
}

// References returns an XR's resourceRefs.
func References(xr function.Object, resources []Composed) []any {
	type keyed struct {
		key       string
		reference function.Object
	}
	entries := make([]keyed, len(resources))
	for i, r := range resources {
		apiVersion := function.Text(r.Object, "apiVersion")
		kind := function.Text(r.Object, "kind")
		name := function.Text(r.Object, "metadata", "name")
		entries[i] = keyed{apiVersion + kind + name, function.Object{"apiVersion": apiVersion, "kind": kind, "name": name}}
		if namespace := function.Text(r.Object, "metadata", "namespace"); namespace != "" && function.Text(xr, "metadata", "namespace") == "" {
			entries[i].key += namespace
			entries[i].reference["namespace"] = namespace
		}
	}
	slices.SortStableFunc(entries, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	references := make([]any, len(entries))
	for i, entry := range entries {
		references[i] = entry.reference
	}
	return references
}

func (o *Output) readiness() function.Object {
	var unready []string
	for _, r := range o.Resources {
		if !r.Ready {
			unready = append(unready, r.Name)
		}
	}
	switch {
	case o.Desired.Ready == fnv1.Ready_READY_FALSE:
		return Condition("Ready", "False", "Creating", "")
	case o.Desired.Ready == fnv1.Ready_READY_TRUE || len(unready) == 0:
		return Condition("Ready", "True", "Available", "")
	case len(unready) > 3:
		unready = append(unready[:3], fmt.Sprintf("and %d more", len(unready)-3))
	case len(unready) == 3:
		unready[2] = "and " + unready[2]
	}
	return Condition("Ready", "False", "Creating", "Unready resources: "+strings.Join(unready, ", "))
}

func statusWord(status fnv1.Status) string {
	switch status {
	case fnv1.Status_STATUS_CONDITION_TRUE:
		return "True"
	case fnv1.Status_STATUS_CONDITION_FALSE:
		return "False"
	default:
		return "Unknown"
	}
}

// Condition returns a status condition. The message may be empty.
func Condition(conditionType, status, reason, message string) function.Object {
	c := function.Object{"type": conditionType, "status": status, "reason": reason, "lastTransitionTime": ConditionTime}
	if message != "" {
		c["message"] = message
	}
	return c
}

// SetCondition changes a list that the caller owns.
func SetCondition(conditions []any, c function.Object) []any {
	for i, item := range conditions {
		if existing, _ := item.(function.Object); function.Text(existing, "type") == function.Text(c, "type") {
			conditions[i] = c
			return conditions
		}
	}
	return append(conditions, c)
}
