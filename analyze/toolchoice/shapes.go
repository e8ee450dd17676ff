package toolchoice

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// leastCopied is how many resources two projects must share before they count as copies.
const leastCopied = 3

// A ShapeKind says how a shape is repeated.
type ShapeKind string

const (
	module    ShapeKind = "module"
	component ShapeKind = "component"
	composite ShapeKind = "xr"
	copied    ShapeKind = "copy"
)

// A Shape is a set of resources that is asked for more than once.
type Shape struct {
	Kind ShapeKind `json:"kind"`
	Name string    `json:"name"`
	// Instances counts the uses in one environment of each project, and Alike the most of them that
	// make the same resources. Resources is how many each of those makes.
	Instances int `json:"instances"`
	Alike     int `json:"alike"`
	Resources int `json:"resources"`
	// Varying are the inputs that differ between the uses: the fields that an API would need.
	Varying  []string       `json:"varying"`
	Projects []ProjectRef   `json:"projects"`
	Location model.Location `json:"location"`

	uses []use
}

// A use is one module instance, component or XR.
type use struct {
	kind   ShapeKind
	name   string
	inputs map[string]any
	at     model.Location
	// made are the resources under it, at any depth.
	made    []*model.Resource
	project *project
}

func findShapes(projects []*project) []Shape {
	byShape := map[string][]use{}
	for _, p := range projects {
		if p.Reusable {
			continue
		}
		largest := map[string][]use{}
		for _, environment := range p.Environments {
			here := map[string][]use{}
			for _, u := range usesIn(p, environment.Graph) {
				here[u.key()] = append(here[u.key()], u)
			}
			for key, uses := range here {
				if len(uses) > len(largest[key]) {
					largest[key] = uses
				}
			}
		}
		for key, uses := range largest {
			byShape[key] = append(byShape[key], uses...)
		}
	}
	shapes := []Shape{}
	for _, key := range sorted(byShape) {
		if uses := byShape[key]; len(uses) > 1 {
			shapes = append(shapes, shapeOf(uses))
		}
	}
	// Those with uses that are alike come first, and those that make nothing last.
	slices.SortStableFunc(shapes, func(a, b Shape) int {
		return cmp.Or(cmp.Compare(min(b.Alike, 2), min(a.Alike, 2)), cmp.Compare(b.Instances, a.Instances), cmp.Compare(b.Resources, a.Resources))
	})
	return shapes
}

// key is the same for the uses of one shape. Copies have nothing in common but their resources.
func (u use) key() string {
	if u.kind != copied {
		return string(u.kind) + " " + u.name
	}
	return string(u.kind) + " " + u.signature(func(r *model.Resource) string { return r.Type + " " + r.Name })
}

func (u use) signature(of func(*model.Resource) string) string {
	parts := make([]string, len(u.made))
	for i, resource := range u.made {
		parts[i] = of(resource)
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

func shapeOf(uses []use) Shape {
	first := uses[0]
	shape := Shape{Kind: first.kind, Name: first.name, Instances: len(uses), Varying: varying(uses), Location: first.at, uses: uses}
	alike := map[string]int{}
	for _, u := range uses {
		signature := u.signature(func(r *model.Resource) string { return r.Type })
		// Uses that make nothing, such as those of a module that is not there, are not known to be alike.
		alike[signature]++
		if alike[signature] > shape.Alike && len(u.made) > 0 {
			shape.Alike, shape.Resources = alike[signature], len(u.made)
		}
		shape.Projects = append(shape.Projects, u.project.ref())
	}
	shape.Projects = slices.Compact(shape.Projects)
	return shape
}

// varying compares what is known. Secrets and unknown values are all nil, and so the same.
func varying(uses []use) []string {
	keys := map[string]bool{}
	for _, u := range uses {
		for key := range u.inputs {
			keys[key] = true
		}
	}
	maps.DeleteFunc(keys, func(key string, _ bool) bool {
		first, _ := json.Marshal(uses[0].inputs[key])
		return !slices.ContainsFunc(uses[1:], func(u use) bool {
			other, _ := json.Marshal(u.inputs[key])
			return string(other) != string(first)
		})
	})
	return sorted(keys)
}

// title names a local module by its folder.
func (s Shape) title() string {
	switch {
	case s.Kind == composite:
		return "the API " + s.Name
	case s.Kind == module && slices.ContainsFunc(s.uses[0].project.Files, func(file string) bool { return path.Dir(file) == s.Name }):
		return "the module " + path.Base(s.Name)
	}
	return fmt.Sprintf("the %s %s", s.Kind, s.Name)
}

func (e *Estate) sentenceOn(s Shape) string {
	if s.Kind == copied {
		paths := make([]string, len(s.Projects))
		for i, p := range s.Projects {
			paths[i] = p.Path
		}
		return fmt.Sprintf("%s each declare the same %s: one module or component could replace the copies.", e.series(paths), Count(s.Resources, "resource"))
	}
	text := fmt.Sprintf("%s is used %d times", s.title(), s.Instances)
	if len(s.Projects) > 1 {
		text += " in " + Count(len(s.Projects), "project")
	}
	made := strings.TrimPrefix(Count(s.Resources, "resource"), "1 ")
	switch {
	case s.Alike == s.Instances:
		text += ", each making the same " + made
	case s.Alike > 1:
		text += fmt.Sprintf(", %d of them making the same %s", s.Alike, made)
	}
	return Sentence(text)
}
