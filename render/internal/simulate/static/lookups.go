package static

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// A lookup is one expression, with all the places of the request that it has stood for. One in a
// named template stands for others on each call.
type lookup struct {
	places   []model.Path
	location model.Location
	// elsewhere says that it may also stand for something that is not in the request.
	elsewhere bool
}

// lookups are in the order in which they were met.
type lookups struct {
	all    []*lookup
	byNode map[any]*lookup
}

func (l *lookups) add(node any, at model.Location, v value) {
	if l.byNode == nil {
		l.byNode = map[any]*lookup{}
	}
	if l.byNode[node] == nil {
		l.byNode[node] = &lookup{location: at}
		l.all = append(l.all, l.byNode[node])
	}
	found := l.byNode[node]
	found.places = append(found.places, v.places...)
	found.elsewhere = found.elsewhere || v.computed || len(v.places) == 0 || len(v.places) >= maxPlaces || len(v.fields) > 0
}

// inVain returns the lookups of what is not there, one for each field and line. depth gives the
// number of a path's steps that exist.
func (s *Reads) inVain(depth func(model.Path) int) []Read {
	mayExist := func(path model.Path) bool {
		good := depth(path)
		return good == len(path) || path[good] == Any ||
			slices.ContainsFunc(s.written, func(written model.Path) bool { return Overlap(written, path) })
	}
	var reads []Read
	seen := map[string]bool{}
	for _, l := range s.lookups.all {
		if l.elsewhere || slices.ContainsFunc(l.places, mayExist) {
			continue
		}
		path := l.places[0]
		if field := fmt.Sprint(lineOf(l.location), path[:depth(path)+1]); !seen[field] {
			seen[field] = true
			reads = append(reads, Read{Path: path, Location: l.location})
		}
	}
	return reads
}

// UnknownFields returns the reads of fields that no XR can have. depth gives the number of a path's
// steps that an XR's schema has.
func (s *Reads) UnknownFields(depth func(model.Path) int) []Read {
	xr := model.Path{"observed", "composite", "resource"}
	reads := s.inVain(func(path model.Path) int {
		if !path.HasPrefix(xr.Child("spec")) && !path.HasPrefix(xr.Child("status")) {
			return len(path)
		}
		return len(xr) + depth(path[len(xr):])
	})
	for i := range reads {
		reads[i].Path = reads[i].Path[len(xr):]
	}
	return reads
}

// A Stray is a read of a part that no request has, such as .composite for .observed.composite.
type Stray struct {
	Read
	// Known is the start of the path that exists, and Choices are the parts under that.
	Known   model.Path
	Choices []string
	// Nearest is nil if no path is like it.
	Nearest model.Path
}

// Strays lists the reads of parts that no request has.
func (s *Reads) Strays() []Stray {
	var strays []Stray
	for _, read := range s.inVain(requestDepth) {
		good := requestDepth(read.Path)
		choices, _ := partsUnder(read.Path[:good])
		strays = append(strays, Stray{Read: read, Known: read.Path[:good], Choices: choices, Nearest: correctedRequestPath(read.Path, good)})
	}
	return strays
}

// requestParts holds the parts under each part of a request. The first is the one that leads on to an object.
var requestParts = map[string][]string{
	"":                     {"observed", "context", "credentials", "desired", "extraResources", "input", "meta", "requiredResources", "requiredSchemas"},
	"*":                    {"composite", "resources"},
	"*.composite":          {"resource", "connectionDetails", "ready"},
	"*.resources.*":        {"resource", "connectionDetails", "ready"},
	"*.composite.resource": {"spec", "apiVersion", "kind", "metadata", "status"},
}

// partsUnder returns false where any key may follow a path.
func partsUnder(path model.Path) ([]string, bool) {
	if len(path) > 0 && path[0] != "observed" && path[0] != "desired" {
		return nil, false
	}
	for pattern, parts := range requestParts {
		if steps := model.ParsePath(pattern); len(steps) == len(path) && Overlap(steps, path) && !slices.Contains(path[:min(len(path), 2)], any(Any)) {
			return parts, true
		}
	}
	return nil, false
}

func requestDepth(path model.Path) int {
	for i, step := range path {
		key, _ := step.(string)
		if parts, fixed := partsUnder(path[:i]); fixed && !slices.Contains(parts, key) {
			return i
		}
	}
	return len(path)
}

// correctedRequestPath puts in the parts that a path skips, or else respells its first bad step.
func correctedRequestPath(path model.Path, good int) model.Path {
	key, _ := path[good].(string)
	for known := path[:good]; ; {
		parts, fixed := partsUnder(known)
		if slices.Contains(parts, key) || !fixed && slices.Contains(requestParts["*.composite.resource"], key) {
			return known.Child(path[good:]...)
		}
		if !fixed || parts[0] == "spec" {
			break
		}
		known = known.Child(parts[0])
	}
	parts, _ := partsUnder(path[:good])
	if nearest := suggest.Nearest(key, parts); nearest != "" {
		return path[:good].Child(nearest).Child(path[good+1:]...)
	}
	return nil
}

// isOfXR reports whether a value is in the XR's spec. A program's request has other parts than a template's.
func isOfXR(v value) bool {
	return !slices.ContainsFunc(v.places, func(path model.Path) bool {
		return !path.HasPrefix(model.Path{"observed", "composite", "resource", "spec"})
	})
}
