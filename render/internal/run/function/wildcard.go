package function

import (
	"fmt"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
)

// Expand returns the paths of the existing fields that a path with wildcards stands for.
// crossplane-runtime's own expansion overflows the stack on an object that has the key "*".
func (p Path) Expand(object Object) ([]Path, error) {
	if p.err != nil {
		return nil, p.err
	}
	paths, err := p.expand(object, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot expand wildcards for segments: %q: %w", p.segments, err)
	}
	return paths, nil
}

// expand leaves the segments before start as they are.
func (p Path) expand(object Object, start int) ([]Path, error) {
	depth := len(p.segments)
	if i := slices.Index(p.segments[start:], fieldpath.Field("*")); i >= 0 {
		depth = start + i
	}
	var parent any = object
	if depth > 0 {
		found, err := Path{segments: p.segments[:depth]}.Get(object)
		if fieldpath.IsNotFound(err) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		parent = found
	}
	if depth == len(p.segments) {
		return []Path{p}, nil
	}
	children, err := childrenOf(parent, p.segments[:depth])
	var paths []Path
	for _, child := range children {
		one := Path{text: p.text, segments: slices.Clone(p.segments)}
		one.segments[depth] = child
		expanded, err := one.expand(object, depth+1)
		if err != nil {
			return nil, fmt.Errorf("%q: cannot expand wildcards: %w", one.segments, err)
		}
		paths = append(paths, expanded...)
	}
	return paths, err
}

func childrenOf(parent any, at fieldpath.Segments) (children fieldpath.Segments, err error) {
	switch parent := parent.(type) {
	case []any:
		for i := range uint(len(parent)) {
			children = append(children, fieldpath.Segment{Type: fieldpath.SegmentIndex, Index: i})
		}
	case Object:
		for _, key := range slices.Sorted(maps.Keys(parent)) {
			children = append(children, fieldpath.Segment{Type: fieldpath.SegmentField, Field: key})
		}
	case nil:
		err = notFoundError{at, "the wildcard field is not found in the path"}
	default:
		err = fmt.Errorf("%q: unexpected wildcard usage", at)
	}
	return children, err
}
