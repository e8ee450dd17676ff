package gotemplating

import (
	"encoding/json"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// field decodes a field that must be there, though it may be null.
func field[T any](d document, key, doing string) (T, *function.Failure) {
	value, found := d.object[key]
	typed, ok := value.(T)
	switch {
	case !found:
		return typed, d.failure(key, "%s: %s: no such field", doing, key)
	case ok:
		return typed, nil
	}
	encoded, err := json.Marshal(value)
	if err == nil {
		err = kjson.Unmarshal(encoded, &typed)
	}
	if err != nil {
		return typed, d.failure(key, "%s: cannot unmarshal value from JSON: %v", doing, err)
	}
	return typed, nil
}

type claimCondition struct {
	function.WrittenCondition
	Target string `json:"target"`
}

func (r *responder) conditions(d document) *function.Failure {
	conditions, failure := field[[]claimCondition](d, "conditions", "cannot get Conditions from input")
	if failure != nil {
		return failure
	}
	for i, written := range conditions {
		if function.IsSystemCondition(written.Type) {
			at := d.source().Locate(model.Path{"conditions", i, "type"})
			return function.Failf(function.Failed, at, "cannot set ClaimCondition type: %s is a reserved Crossplane Condition", written.Type)
		}
		r.AddCondition(written.WrittenCondition, written.Target)
	}
	return nil
}

type requirement struct {
	APIVersion  string            `json:"apiVersion"`
	Kind        string            `json:"kind"`
	MatchLabels map[string]string `json:"matchLabels"`
	MatchName   string            `json:"matchName"`
	Namespace   string            `json:"namespace"`
}

func (r *responder) require(d document) *function.Failure {
	requirements, failure := field[map[string]requirement](d, "requirements", "cannot get extra resources requirements")
	if failure != nil || len(requirements) == 0 {
		return failure
	}
	if r.Requirements == nil {
		r.Requirements = &fnv1.Requirements{Resources: map[string]*fnv1.ResourceSelector{}, ExtraResources: map[string]*fnv1.ResourceSelector{}}
	}
	extra := r.Requirements.GetExtraResources() //nolint:staticcheck // The real function fills it for Crossplane v1.
	for _, name := range slices.Sorted(maps.Keys(requirements)) {
		if extra[name] != nil {
			return d.failure("requirements", "duplicate extra resource key %q", name)
		}
		written := requirements[name]
		r.Requirements.Resources[name] = written.selector()
		if written.Namespace == "" {
			extra[name] = written.selector()
		}
	}
	return nil
}

func (r requirement) selector() *fnv1.ResourceSelector {
	if r.MatchName == "" {
		// The real function drops the namespace of a selection by labels.
		r.Namespace = ""
	}
	return function.Selector(r.APIVersion, r.Kind, r.Namespace, r.MatchName, r.MatchLabels)
}
