package simulate

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
)

// withConditions sets the conditions that an object always has, and those that are read and that
// its kind may have.
func (o observer) withConditions(object function.Object, wanted []static.Read) function.Object {
	for _, conditionType := range o.kind.Conditions() {
		object = WithCondition(object, conditionType, o.conditionStatus(conditionType))
	}
	for _, read := range wanted {
		conditionType, _ := read.Path[0].(string)
		if !read.Concerns(o.name) || o.kind.Lacks(conditionType) {
			continue
		}
		switch {
		case slices.Contains(o.kind.Conditions(), conditionType):
		case read.Check && len(read.Choices) > 0 && read.Choices[0] != "True":
			status, _ := read.Choices[0].(string)
			object = WithCondition(object, conditionType, status)
		case read.Check || soundsHealthy(conditionType):
			object = WithCondition(object, conditionType, o.conditionStatus(conditionType))
		}
	}
	return object
}

func (o observer) conditionStatus(conditionType string) string {
	if o.healthy || conditionType == "Synced" || conditionType == "Progressing" {
		return "True"
	}
	return "False"
}

// WithCondition returns an object with one condition set.
func WithCondition(object function.Object, conditionType, status string) function.Object {
	reason := "Available"
	switch {
	case status != "True":
		reason = "Unavailable"
	case conditionType == "Synced":
		reason = "ReconcileSuccess"
	}
	conditions := slices.Clone(function.Get[[]any](object, "status", "conditions"))
	conditions = run.SetCondition(conditions, run.Condition(conditionType, status, reason, ""))
	return function.WithPath(object, model.Path{"status", "conditions"}, conditions)
}

// soundsHealthy tells a state that a healthy object rests in from those that it passes through or fails in.
func soundsHealthy(state string) bool {
	state = strings.ToLower(state)
	contains := func(part string) bool { return strings.Contains(state, part) }
	if strings.HasPrefix(state, "un") || slices.ContainsFunc([]string{"not", "inactive", "incomplete", "unhealthy", "unavailable"}, contains) {
		return false
	}
	return state == "true" || state == "ok" || state == "up" || slices.ContainsFunc([]string{
		"ready", "available", "active", "runn", "succe", "healthy", "complete", "deployed", "bound", "issued", "sync",
		"provisioned", "created", "established", "online", "enabled", "approved", "accepted", "programmed", "installed",
	}, contains)
}
