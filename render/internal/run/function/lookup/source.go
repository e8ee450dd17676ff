// Package lookup is function-environment-configs and function-extra-resources, which put objects
// of the cluster into the context and choose them in the same way.
package lookup

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

type policyInput struct {
	Resolution string `json:"resolution"`
	Resolve    string `json:"resolve"`
}

type refInput struct {
	Name string `json:"name"`
}

type selectorInput struct {
	Mode            string  `json:"mode"`
	MinMatch        uint32  `json:"minMatch"`
	MaxMatch        *uint32 `json:"maxMatch"`
	SortByFieldPath string  `json:"sortByFieldPath"`
	MatchLabels     []struct {
		Type   string  `json:"type"`
		Key    string  `json:"key"`
		Value  *string `json:"value"`
		From   *string `json:"valueFromFieldPath"`
		Policy string  `json:"fromFieldPathPolicy"`
	} `json:"matchLabels"`
}

// A source is one entry of an input: an object by name, or objects by labels.
type source struct {
	location                    model.Location
	requirement                 string
	apiVersion, kind, namespace string
	name                        string
	// selector is nil for a reference.
	selector *selectorInput
	labels   []label
	sortBy   function.Path
}

type label struct {
	location model.Location
	key      string
	// value is nil when the label comes from a field of the XR.
	value    *string
	from     function.Path
	optional bool
}

// compile fills in how the source chooses.
func (s *source) compile(config function.Config, path model.Path, sourceType string, ref *refInput, selector *selectorInput) *function.Failure {
	s.location = config.Locate(path...)
	switch {
	case (sourceType == "" || sourceType == "Reference") && ref != nil:
		s.name = ref.Name
		return nil
	case sourceType != "Selector" || selector == nil:
		return function.Failf(function.InvalidInput, s.location, "%s must be of type Reference with a ref, or of type Selector with a selector", path)
	}
	s.selector = selector
	s.sortBy = function.ParsePath(cmp.Or(selector.SortByFieldPath, "metadata.name"))
	for i, in := range selector.MatchLabels {
		l := label{location: config.Locate(path.Child("selector", "matchLabels", i)...), key: in.Key, optional: in.Policy == "Optional"}
		switch fromXR := in.Type == "" || in.Type == "FromCompositeFieldPath"; {
		case fromXR && in.From == nil:
			return function.Failf(function.InvalidInput, l.location, "the label %q needs a valueFromFieldPath, or the type Value", in.Key)
		case fromXR:
			l.from = function.ParsePath(*in.From)
		case in.Type != "Value":
			continue
		case in.Value == nil:
			return function.Failf(function.InvalidInput, l.location, "the label %q is of type Value, and needs a value", in.Key)
		default:
			l.value = in.Value
		}
		s.labels = append(s.labels, l)
	}
	return nil
}

// require returns what the sources ask for. One whose labels are all left out asks for nothing.
func require(sources []*source, xr function.Object, doing string) (*fnv1.Requirements, *function.Failure) {
	selectors := map[string]*fnv1.ResourceSelector{}
	for _, s := range sources {
		selector := &fnv1.ResourceSelector{ApiVersion: s.apiVersion, Kind: s.kind, Match: &fnv1.ResourceSelector_MatchName{MatchName: s.name}}
		if s.namespace != "" {
			selector.Namespace = &s.namespace
		}
		if s.selector != nil {
			labels, failure := s.resolveLabels(xr, doing)
			if failure != nil {
				return nil, failure
			}
			if len(labels) == 0 {
				continue
			}
			selector.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: labels}}
		}
		selectors[s.requirement] = selector
	}
	return &fnv1.Requirements{Resources: selectors}, nil
}

func (s *source) resolveLabels(xr function.Object, doing string) (map[string]string, *function.Failure) {
	labels := map[string]string{}
	for _, l := range s.labels {
		if l.value != nil {
			labels[l.key] = *l.value
		} else if value, err := l.from.GetString(xr); err == nil {
			labels[l.key] = value
		} else if !l.optional {
			return nil, function.Failf(function.Failed, l.location, "%s: cannot get value from field path %q: %v", doing, l.from, err)
		}
	}
	return labels, nil
}

func (s *source) absent(format string, args ...any) *function.Failure {
	subject := s.kind
	if s.name != "" {
		subject += " " + s.name
	}
	return function.Failf(function.Absent, s.location, format, args...).About(subject)
}

// choose sorts what a selector matched, and keeps as many as it wants.
func (s *source) choose(objects []function.Object) ([]function.Object, error) {
	type keyed struct {
		object function.Object
		key    any
	}
	entries := make([]keyed, len(objects))
	var first any
	for i, object := range objects {
		key, err := s.sortBy.Get(object)
		if err != nil && !fieldpath.IsNotFound(err) {
			return nil, err
		}
		key = function.Floats(key)
		if first == nil {
			first = key
		} else if key != nil && reflect.TypeOf(key) != reflect.TypeOf(first) {
			return nil, fmt.Errorf("cannot sort values of different types %q and %q", reflect.TypeOf(first), reflect.TypeOf(key))
		}
		entries[i] = keyed{object, key}
	}
	if kind := reflect.ValueOf(first).Kind(); first != nil && len(objects) > 1 && kind != reflect.String && kind != reflect.Float64 {
		return nil, fmt.Errorf("unsupported type %q for sorting", kind)
	}
	slices.SortStableFunc(entries, func(a, b keyed) int { return cmp.Or(compareAs[string](a.key, b.key), compareAs[float64](a.key, b.key)) })
	var chosen []function.Object
	for i, entry := range entries {
		if s.selector.MaxMatch == nil || i < int(*s.selector.MaxMatch) {
			chosen = append(chosen, entry.object)
		}
	}
	return chosen, nil
}

// compareAs takes a value of another type for the zero value.
func compareAs[T cmp.Ordered](a, b any) int {
	first, _ := a.(T)
	second, _ := b.(T)
	return cmp.Compare(first, second)
}
