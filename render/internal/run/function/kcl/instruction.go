package kcl

import (
	"cmp"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// instruction acts on one of the function's own kinds.
func (r *responder) instruction(i item) *function.Failure {
	switch i.object["kind"] {
	case "CompositeConnectionDetails":
		r.AddConnectionDetails(function.Get[function.Object](i.object, "data"))
	case "ExtraResources", "RequiredResources":
		return r.require(i)
	case "Conditions":
		r.conditions = i
	case "Events":
		r.events = i
	case "Context":
		data, failure := field[function.Object](i, "data", "context resource")
		maps.Copy(r.context, function.Copy(data))
		return failure
	default:
		return i.failure(model.Path{"kind"}, "invalid kind %q for apiVersion %q - must be CompositeConnectionDetails, ExtraResources, RequiredResources, Conditions, Events or Context",
			function.Text(i.object, "kind"), metaAPIVersion)
	}
	return nil
}

// field decodes a field that an instruction must have. No instruction has nothing in it.
func field[T any](i item, key, what string) (decoded T, failure *function.Failure) {
	value, found := i.object[key]
	if !found && i.object != nil {
		return decoded, i.failure(nil, "cannot get %s: %s: no such field", what, key)
	}
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &decoded)
	}
	if err != nil {
		return decoded, i.failure(model.Path{key}, "cannot get %s: %v", what, err)
	}
	return decoded, nil
}

type requirement struct {
	APIVersion  string            `json:"apiVersion"`
	Kind        string            `json:"kind"`
	MatchLabels map[string]string `json:"matchLabels"`
	// ExtraResources has the first two of these, and RequiredResources the others.
	MatchName      string `json:"matchName"`
	MatchNamespace string `json:"matchNamespace"`
	Name           string `json:"name"`
	Namespace      string `json:"namespace"`
}

func (r *responder) require(i item) *function.Failure {
	requirements, failure := field[map[string]requirement](i, "requirements", "requirements")
	if len(requirements) > 0 && r.Requirements == nil {
		r.Requirements = &fnv1.Requirements{Resources: map[string]*fnv1.ResourceSelector{}, ExtraResources: map[string]*fnv1.ResourceSelector{}}
	}
	for _, key := range slices.Sorted(maps.Keys(requirements)) {
		wanted := requirements[key]
		selectors, name, namespace := r.Requirements.GetResources(), wanted.Name, wanted.Namespace
		if i.object["kind"] == "ExtraResources" {
			selectors, name, namespace = r.Requirements.GetExtraResources(), wanted.MatchName, wanted.MatchNamespace //nolint:staticcheck // The real function uses it.
		}
		if selectors[key] != nil {
			return i.failure(model.Path{"requirements", key}, "duplicate required resource key %q", key)
		}
		selectors[key] = function.Selector(wanted.APIVersion, wanted.Kind, namespace, name, wanted.MatchLabels)
	}
	return failure
}

func (r *responder) setConditions(i item) *function.Failure {
	conditions, failure := field[[]function.ConditionSetter](i, "conditions", "condition resources")
	set := map[string]bool{}
	for index, entry := range conditions {
		c := entry.Condition
		if function.IsSystemCondition(c.Type) {
			return i.failure(model.Path{"conditions", index, "condition", "type"}, "cannot set ClaimCondition type: %s is a reserved Crossplane Condition", c.Type)
		}
		if set[c.Type] && !entry.Force {
			continue
		}
		set[c.Type] = true
		r.AddCondition(c, entry.Target)
	}
	return failure
}

type event struct {
	Event struct {
		Type    *string `json:"type"`
		Reason  string  `json:"reason"`
		Message string  `json:"message"`
	} `json:"event"`
}

func (r *responder) setEvents(i item) *function.Failure {
	events, failure := field[[]event](i, "events", "event resources")
	for index, entry := range events {
		e := entry.Event
		severity := *cmp.Or(e.Type, new("Normal"))
		if severity != "Normal" && severity != "Warning" {
			return i.failure(model.Path{"events", index, "event", "type"}, "invalid type %s, must be one of [Normal, Warning]", severity)
		}
		r.Results = append(r.Results, function.Result{
			Step: r.config.Step, Warning: severity == "Warning", Reason: e.Reason, Message: e.Message,
			Location: i.origin.Source.Locate(model.Path{"events", index}),
		})
	}
	return failure
}
