package static

import (
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// An area is a part of a function's request. The zero area is any that holds no object.
type area int

const (
	// whole is the request itself, or all that it has observed.
	whole area = iota + 1
	composite
	observed
	details
	required
	environment
)

// A place is a path into a function's request, taken apart.
type place struct {
	area     area
	resource string
	// path leads on from the object, or from its connection details.
	path    model.Path
	depends dependence
}

func classify(path model.Path) place {
	under := func(keys ...any) bool { return path.HasPrefix(keys) }
	switch {
	case len(path) == 0, len(path) == 1 && under("observed"):
		return place{area: whole, depends: onObserved}
	case under("observed", "resources"):
		return classifyObserved(path[2:])
	case under("observed", "composite", "resource", "status"):
		return place{area: composite, path: path[3:], depends: onObserved}
	case under("observed", "composite", "connectionDetails"):
		return place{area: composite, path: model.Path{"status"}, depends: onObserved}
	case under("observed", "composite"):
		return place{area: composite, path: path[min(len(path), 3):]}
	case under("extraResources"), under("requiredResources"), under("context", function.ExtraResourcesKey):
		return classifyRequired(path)
	case under("credentials"):
		return place{depends: onRequired}
	case under("context", function.EnvironmentKey):
		return place{area: environment, path: path[2:], depends: onObserved}
	case under("context"), under("desired"):
		// An earlier step may have put anything there.
		return place{depends: onObserved}
	}
	return place{}
}

func classifyObserved(path model.Path) place {
	at := place{area: observed, depends: onObserved}
	if len(path) > 0 {
		at.resource, _ = path[0].(string)
	}
	if len(path) > 1 {
		at.path = path[2:]
		if path[1] == "connectionDetails" {
			at.area = details
		}
	}
	return at
}

// classifyRequired finds the object by its well-known fields, since each function wraps it its own way.
func classifyRequired(path model.Path) place {
	at := place{area: required, depends: onRequired}
	start := slices.IndexFunc(path, func(step any) bool {
		return step == "status" || step == "metadata" || step == "spec" || step == "data"
	})
	if start >= 0 {
		at.path = path[start:]
	}
	if start >= 0 && at.path[0] == "data" {
		// The repository's own object says what is there.
		at.depends = onObserved
	}
	return at
}

// record notes that a template uses a value, as read describes.
func (s *Reads) record(v value, read Read) {
	for _, path := range v.places {
		at := classify(path)
		read.Resource = at.resource
		read.Path = at.path
		read.Defaulted = read.Defaulted || v.defaulted
		switch {
		case at.area == composite:
			s.Composite = append(s.Composite, read)
		case at.area == required && len(at.path) > 0:
			read.Resource = Any
			s.Required = append(s.Required, read)
		case at.area == environment && len(at.path) > 0:
			s.Environment = append(s.Environment, read)
		case at.area == details && len(at.path) == 1 && at.path[0] != Any:
			s.Details = append(s.Details, read)
		case at.area == observed && at.path.HasPrefix(model.Path{"status", "conditions"}):
			s.recordCondition(read)
		case at.area == observed && len(at.path) > 0:
			s.Observed = append(s.Observed, read)
		}
	}
}

// recordCondition notes the types that a loop over conditions looks for.
func (s *Reads) recordCondition(read Read) {
	if read.Path[len(read.Path)-1] != "type" {
		return
	}
	for _, choice := range read.Choices {
		if conditionType, ok := choice.(string); ok {
			s.Conditions = append(s.Conditions, Read{Resource: read.Resource, Path: model.Path{conditionType}, Location: read.Location})
		}
	}
}

// escape notes that a value goes where its fields cannot be followed.
func (s *Reads) escape(v value) {
	for _, path := range v.places {
		switch at := classify(path); {
		case at.area == whole:
			s.Loose = true
			s.Composite = append(s.Composite, Read{})
		case at.area == observed && len(at.path) < 3 && !at.path.HasPrefix(model.Path{"data"}):
			s.Loose = true
		}
	}
}
