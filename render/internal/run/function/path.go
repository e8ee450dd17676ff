package function

import (
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A Path is a field path that is parsed once. crossplane-runtime parses on every access, with a
// goroutine, and writes through JSON, which would be most of the cost of a pass.
type Path struct {
	text     string
	segments fieldpath.Segments
	// err is reported on use, which is when the real functions notice it.
	err error
}

// ParsePath reads a field path.
func ParsePath(text string) Path {
	segments, err := fieldpath.Parse(text)
	if err != nil {
		err = fmt.Errorf("cannot parse path %q: %w", text, err)
	}
	return Path{text, segments, err}
}

func (p Path) String() string { return p.text }

// Steps returns the path in the model's form. A wildcard is the key "*".
func (p Path) Steps() model.Path {
	steps := make(model.Path, len(p.segments))
	for i, segment := range p.segments {
		steps[i] = segment.Field
		if segment.Type == fieldpath.SegmentIndex {
			steps[i] = int(segment.Index)
		}
	}
	return steps
}

// notFoundError puts off its formatting, since most are ignored.
type notFoundError struct {
	path   fieldpath.Segments
	reason string
}

func (e notFoundError) Error() string { return e.path.String() + ": " + e.reason }

// IsNotFound is what fieldpath.IsNotFound looks for.
func (notFoundError) IsNotFound() bool { return true }

// Get returns the value at the path. For one that is not there, fieldpath.IsNotFound holds.
func (p Path) Get(object Object) (any, error) {
	if len(p.segments) == 0 {
		return nil, p.err
	}
	var value any = object
	for i, segment := range p.segments {
		list, isList := value.([]any)
		parent, isObject := value.(Object)
		switch indexed := segment.Type == fieldpath.SegmentIndex; {
		case indexed && !isList:
			return nil, fmt.Errorf("%s: not an array", p.segments[:i])
		case indexed && segment.Index >= uint(len(list)):
			return nil, notFoundError{p.segments[:i+1], "no such element"}
		case indexed:
			value = list[segment.Index]
		case value == nil:
			return nil, notFoundError{p.segments[:i], "expected map, got nil"}
		case !isObject:
			return nil, fmt.Errorf("%s: not an object", p.segments[:i])
		default:
			child, found := parent[segment.Field]
			if !found {
				return nil, notFoundError{p.segments[:i+1], "no such field"}
			}
			value = child
		}
	}
	return value, nil
}

// GetString returns the string at the path.
func (p Path) GetString(object Object) (string, error) {
	value, err := p.Get(object)
	text, ok := value.(string)
	if err == nil && !ok {
		err = fmt.Errorf("%s: not a string", p.text)
	}
	return text, err
}

// Set writes into an object that the caller owns, and makes the objects and lists on the way.
func (p Path) Set(object Object, value any) error {
	if p.err != nil || len(p.segments) == 0 {
		return p.err
	}
	for _, segment := range p.segments {
		if segment.Type == fieldpath.SegmentIndex && segment.Index > fieldpath.DefaultMaxFieldPathIndex {
			return fmt.Errorf("index %v is greater than max allowed index %d", segment.Index, fieldpath.DefaultMaxFieldPathIndex)
		}
	}
	_, err := p.set(0, object, true, value)
	return err
}

// set returns parent with the value written under the segments from depth on.
func (p Path) set(depth int, parent any, exists bool, value any) (any, error) {
	if depth == len(p.segments) {
		return value, nil
	}
	segment := p.segments[depth]
	if segment.Type == fieldpath.SegmentIndex {
		list, ok := parent.([]any)
		if exists && !ok {
			return parent, fmt.Errorf("%s is not an array", p.segments[:depth])
		}
		if missing := int(segment.Index) + 1 - len(list); missing > 0 {
			list = slices.Concat(list, make([]any, missing))
		}
		var err error
		list[segment.Index], err = p.set(depth+1, list[segment.Index], list[segment.Index] != nil, value)
		return list, err
	}
	object, ok := parent.(Object)
	if !exists {
		object = Object{}
	} else if !ok {
		return parent, fmt.Errorf("%s is not an object", p.segments[:depth])
	}
	child, found := object[segment.Field]
	var err error
	object[segment.Field], err = p.set(depth+1, child, found, value)
	return object, err
}
