package statustransformer

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

type matcher struct {
	Name      string `json:"name"`
	Type      string `json:"type"`
	Resources []struct {
		Name string `json:"name"`
	} `json:"resources"`
	Conditions []wanted `json:"conditions"`
	Composite  bool     `json:"includeCompositeAsResource"`
	Extra      bool     `json:"includeExtraResources"`
}

// A wanted condition matches anything in the fields that it leaves out.
type wanted struct {
	Type    string  `json:"type"`
	Status  *string `json:"status"`
	Reason  *string `json:"reason"`
	Message *string `json:"message"`
}

// matches adds to groups what the regular expressions of its conditions capture.
func (m matcher) matches(request *function.Request, groups map[string]string) (bool, error) {
	objects, err := m.objects(request)
	if err != nil || len(objects) == 0 || len(m.Conditions) == 0 {
		return false, err
	}
	anyResource := m.Type == "AnyResourceMatchesAnyCondition" || m.Type == "AnyResourceMatchesAllConditions"
	anyCondition := m.Type == "AnyResourceMatchesAnyCondition" || m.Type == "AllResourcesMatchAnyCondition"
	for _, object := range objects {
		count := 0
		for _, w := range m.Conditions {
			matched, err := w.matches(object, groups)
			switch {
			case err != nil:
				return false, err
			case matched && anyResource && anyCondition:
				return true, nil
			case matched:
				count++
			}
		}
		// One resource that matches decides for "any", and one that does not for "all".
		if matched := count == len(m.Conditions) || anyCondition && count > 0; matched == anyResource {
			return matched, nil
		}
	}
	return !anyResource, nil
}

// objects are in the order of their keys, where the real function takes them in any order.
func (m matcher) objects(request *function.Request) ([]function.Object, error) {
	candidates := function.MapValues(request.Observed.Resources, func(r function.Resource) function.Object { return r.Object })
	if m.Extra {
		extra := function.Get[function.Object](request.Context, function.ExtraResourcesKey)
		for into := range extra {
			for _, object := range function.Objects(extra, into) {
				namespace, name := function.Text(object, "metadata", "namespace"), function.Text(object, "metadata", "name")
				candidates[strings.Join([]string{"extra-resource", into, function.Group(object), function.Text(object, "kind"), namespace, name}, ".")] = object
			}
		}
	}
	var objects []function.Object
	for i, resource := range m.Resources {
		pattern, err := regexp.Compile(resource.Name)
		if err != nil {
			return nil, fmt.Errorf("cannot compile resource key regex, resourcesIndex: %d: %w", i, err)
		}
		for _, key := range slices.Sorted(maps.Keys(candidates)) {
			if pattern.MatchString(key) {
				objects = append(objects, candidates[key])
			}
		}
	}
	if m.Composite {
		objects = append(objects, request.Observed.Composite.Object)
	}
	return objects, nil
}

func (w wanted) matches(object function.Object, groups map[string]string) (bool, error) {
	found := function.Condition(object, w.Type)
	if found == nil {
		found = function.Object{"status": "Unknown"}
	}
	if w.Reason != nil && *w.Reason != function.Text(found, "reason") || w.Status != nil && *w.Status != function.Text(found, "status") {
		return false, nil
	}
	if w.Message == nil {
		return true, nil
	}
	pattern, err := regexp.Compile(*w.Message)
	if err != nil {
		return false, fmt.Errorf("cannot compile message regex: %w", err)
	}
	captured := pattern.FindStringSubmatch(function.Text(found, "message"))
	for i := 1; i < len(captured); i++ {
		groups[pattern.SubexpNames()[i]] = captured[i]
	}
	return captured != nil, nil
}
