package lookup

import (
	"context"
	"errors"
	"fmt"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

type environmentSpec struct {
	DefaultData function.Object `json:"defaultData"`
	Policy      policyInput     `json:"policy"`
	Configs     []struct {
		Type        string         `json:"type"`
		Ref         *refInput      `json:"ref"`
		Selector    *selectorInput `json:"selector"`
		ToFieldPath string         `json:"toFieldPath"`
	} `json:"environmentConfigs"`
}

// EnvironmentConfigs merges EnvironmentConfigs into the environment.
type EnvironmentConfigs struct {
	sources []*source
	// targets holds, per source, where its data goes. An empty path is the top.
	targets          []function.Path
	defaults         function.Object
	optional, legacy bool
}

// NewEnvironmentConfigs compiles a step, or the spec.environment of a legacy Composition.
func NewEnvironmentConfigs(config function.Config) (*EnvironmentConfigs, *function.Failure) {
	var in struct {
		function.Header
		Spec environmentSpec `json:"spec"`
	}
	target, path := any(&in), model.Path{"spec"}
	if config.Legacy {
		target, path = &in.Spec, nil
	}
	if failure := config.Decode(target); failure != nil {
		return nil, failure
	}
	f := &EnvironmentConfigs{defaults: function.Copy(in.Spec.DefaultData), optional: in.Spec.Policy.Resolution == "Optional", legacy: config.Legacy}
	for i, entry := range in.Spec.Configs {
		s := &source{requirement: fmt.Sprintf("environment-config-%d", i), apiVersion: "apiextensions.crossplane.io/v1beta1", kind: "EnvironmentConfig"}
		if failure := s.compile(config, path.Child("environmentConfigs", i), entry.Type, entry.Ref, entry.Selector); failure != nil {
			return nil, failure
		}
		f.sources = append(f.sources, s)
		f.targets = append(f.targets, function.ParsePath(entry.ToFieldPath))
	}
	return f, nil
}

// Run asks for the EnvironmentConfigs, and merges them once it is given them.
func (f *EnvironmentConfigs) Run(_ context.Context, request *function.Request) (*function.Response, *function.Failure) {
	response := request.Respond()
	requirements, failure := require(f.sources, request.Observed.Composite.Object, "cannot build requirements")
	if failure != nil {
		return nil, failure
	}
	response.Requirements = requirements
	// So the real function ignores defaultData when it asks for nothing.
	if !f.legacy && (len(f.sources) == 0 || len(request.Required) == 0) {
		return response, nil
	}
	merged, defaults := function.Object{}, f.defaults
	for i, s := range f.sources {
		found, asked := request.Required[s.requirement]
		if !asked {
			continue
		}
		none := len(found) == 0
		found, failure = f.pick(s, found)
		if none && failure != nil && failure.Kind == function.Absent && request.UnknownEnvironment != nil {
			defaults = function.Overlay(request.UnknownEnvironment(), f.defaults)
			continue
		}
		if failure != nil {
			return nil, failure
		}
		for _, config := range found {
			data, err := dataOf(config, f.targets[i])
			if err != nil {
				return nil, function.Failf(function.Failed, s.location, "cannot merge environment data: cannot get data from environment config %q: %v",
					function.Text(config, "metadata", "name"), err)
			}
			merged = function.Overlay(merged, data)
		}
	}
	merged = function.Overlay(function.Get[function.Object](request.Context, function.EnvironmentKey), merged)
	response.SetContext(function.EnvironmentKey, function.TypedEnvironment(function.Overlay(defaults, merged)))
	return response, nil
}

func (f *EnvironmentConfigs) pick(s *source, found []function.Object) ([]function.Object, *function.Failure) {
	const doing = "cannot get selected environment configs: cannot process environment config"
	if s.selector == nil {
		if len(found) == 0 && !f.optional {
			return nil, s.absent("%s %q by reference, %q: Required environment config %q not found", doing, s.name, s.requirement, s.name)
		}
		return found, nil
	}
	var err error
	scarce := len(found) < int(s.selector.MinMatch)
	switch mode := s.selector.Mode; {
	case mode == "" || mode == "Single":
		scarce = len(found) == 0
		if len(found) != 1 {
			err = fmt.Errorf("expected exactly one required resource, got %d", len(found))
		}
	case mode != "Multiple":
		scarce, err = false, fmt.Errorf("unknown selector mode %q", mode)
	case scarce:
		err = fmt.Errorf("expected at least %d required resources, got %d", s.selector.MinMatch, len(found))
	default:
		found, err = s.choose(found)
	}
	if err == nil {
		return found, nil
	}
	failure := s.absent("%s %q by selector: %v", doing, s.requirement, err)
	if !scarce {
		failure.Kind = function.Failed
	}
	return nil, failure
}

func dataOf(config function.Object, target function.Path) (function.Object, error) {
	data, found := config["data"]
	if target.String() != "" {
		placed := function.Object{}
		return placed, target.Set(placed, data)
	}
	object, isObject := data.(function.Object)
	switch {
	case !found:
		return nil, errors.New("data: no such field")
	case !isObject && data != nil:
		return nil, errors.New("data: not an object")
	}
	return object, nil
}
