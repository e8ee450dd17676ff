package lookup

import (
	"cmp"
	"context"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

type extraInput struct {
	function.Header
	Spec struct {
		Context struct {
			Key string `json:"key"`
		} `json:"context"`
		Policy    policyInput `json:"policy"`
		Resources []struct {
			Type       string         `json:"type"`
			Ref        *refInput      `json:"ref"`
			Selector   *selectorInput `json:"selector"`
			APIVersion string         `json:"apiVersion"`
			Kind       string         `json:"kind"`
			Namespace  string         `json:"namespace"`
			Into       string         `json:"into"`
		} `json:"extraResources"`
	} `json:"spec"`
}

// ExtraResources puts lists of objects into the context.
type ExtraResources struct {
	sources  []*source
	key      string
	optional bool
}

// NewExtraResources compiles a step.
func NewExtraResources(config function.Config) (*ExtraResources, *function.Failure) {
	var in extraInput
	if failure := config.Decode(&in); failure != nil {
		return nil, failure
	}
	f := &ExtraResources{key: cmp.Or(in.Spec.Context.Key, function.ExtraResourcesKey), optional: in.Spec.Policy.Resolution == "Optional"}
	for i, entry := range in.Spec.Resources {
		s := &source{requirement: entry.Into, apiVersion: entry.APIVersion, kind: entry.Kind, namespace: entry.Namespace}
		if failure := s.compile(config, model.Path{"spec", "extraResources", i}, entry.Type, entry.Ref, entry.Selector); failure != nil {
			return nil, failure
		}
		f.sources = append(f.sources, s)
	}
	return f, nil
}

// Run asks for the objects, and stores them once it is given them.
func (f *ExtraResources) Run(_ context.Context, request *function.Request) (*function.Response, *function.Failure) {
	response := request.Respond()
	var failure *function.Failure
	response.Requirements, failure = require(f.sources, request.Observed.Composite.Object, "could not build extra resource requirements")
	if failure != nil {
		return nil, failure
	}
	if len(request.Required) == 0 {
		return response, nil
	}
	lists := function.Object{}
	for _, s := range f.sources {
		found, failure := f.pick(s, request.Required)
		if failure != nil {
			return nil, failure
		}
		if len(found) > 0 || s.selector != nil {
			list := make([]any, len(found))
			for i, object := range found {
				list[i] = object
			}
			lists[s.requirement] = list
		}
	}
	response.SetContext(f.key, lists)
	return response, nil
}

func (f *ExtraResources) pick(s *source, answers map[string][]function.Object) ([]function.Object, *function.Failure) {
	const doing = "verifying and sorting extra resources"
	found, asked := answers[s.requirement]
	switch {
	case !asked:
		return nil, function.Failf(function.Failed, s.location, "%s: cannot find expected extra resource %q", doing, s.requirement)
	case s.selector == nil && len(found) == 0 && !f.optional:
		return nil, s.absent("%s: Required extra resource %q not found", doing, s.requirement)
	case s.selector == nil:
		return found, nil
	case len(found) < int(s.selector.MinMatch):
		return nil, s.absent("%s: expected at least %d extra resources %q, got %d", doing, s.selector.MinMatch, s.requirement, len(found))
	}
	found, err := s.choose(found)
	if err != nil {
		return nil, function.Failf(function.Failed, s.location, "%s: %v", doing, err)
	}
	return found, nil
}
