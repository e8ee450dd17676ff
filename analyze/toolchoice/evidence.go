package toolchoice

import (
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// manyInstances is how often a shape must repeat before it suggests that many teams ask for it.
const manyInstances = 3

// Evidence is the answer that the scan suggests for a question.
type Evidence struct {
	Key   string `json:"key"`
	Value any    `json:"value"`
	// Found says in a clause what was found, and Location is one place of it.
	Found    string         `json:"found"`
	Location model.Location `json:"location"`
	// Typical says that it covers half of the group: of its resources for shapes, and otherwise of its
	// projects. Only then does the group lean.
	Typical bool `json:"typical"`
}

func (e *Estate) evidenceFor(g *Group) []Evidence {
	all := []Evidence{
		e.repeatedShape(g),
		e.workaroundsIn(g, keyLogic, "the HCL calls a script or an API", workaroundProgram, workaroundHTTP, workaroundLocalExec),
		e.workaroundsIn(g, keyHosts, "provisioners work inside servers", workaroundHost),
	}
	return slices.DeleteFunc(all, func(found Evidence) bool { return found.Key == "" })
}

// evidenceOn is empty where the scan found none.
func (g *Group) evidenceOn(key string) Evidence {
	for _, found := range g.Evidence {
		if found.Key == key {
			return found
		}
	}
	return Evidence{}
}

// repeatedShape names the shape that makes most of the group's resources.
func (e *Estate) repeatedShape(g *Group) Evidence {
	var best Shape
	shared := map[*model.Resource]bool{}
	for _, shape := range e.facts.Shapes {
		uses := slices.DeleteFunc(slices.Clone(shape.uses), func(u use) bool { return !slices.Contains(g.scope.projects, u.project) })
		if len(uses) < manyInstances || shape.Kind == component {
			continue
		}
		here := shapeOf(uses)
		if here.Alike < manyInstances {
			continue
		}
		if here.Alike*here.Resources > best.Alike*best.Resources {
			best = here
		}
		// One Crossplane project holds the requests of all the teams.
		if len(here.Projects) > 1 || here.Kind == composite {
			for _, u := range uses {
				for _, resource := range u.made {
					shared[resource] = true
				}
			}
		}
	}
	found := fmt.Sprintf("%s is used %d times", best.title(), best.Instances)
	switch best.Kind {
	case "":
		return Evidence{}
	case copied:
		found = fmt.Sprintf("the project %s is repeated in %s", e.short(best.Name), g.share(len(best.Projects)))
	case module:
		found += " in " + g.share(len(best.Projects))
	}
	return Evidence{keyChangedBy, "many-teams", found, best.Location, len(shared) > 0 && 2*len(shared) >= inOneEnvironment(g.scope.projects)}
}

// inOneEnvironment counts resources as shapes do, in the largest environment of each project.
func inOneEnvironment(projects []*project) int {
	total := 0
	for _, p := range roots(projects) {
		largest := 0
		for _, environment := range p.Environments {
			managed := slices.DeleteFunc(slices.Clone(environment.Graph.Resources), func(r *model.Resource) bool { return r.Mode != model.Managed })
			largest = max(largest, len(managed))
		}
		total += largest
	}
	return total
}

func (e *Estate) workaroundsIn(g *Group, key, what string, kinds ...string) Evidence {
	places := e.placesOf(g.scope.projects, kinds...)
	if len(places) == 0 {
		return Evidence{}
	}
	projects := slices.DeleteFunc(roots(g.scope.projects), func(p *project) bool { return len(e.placesOf([]*project{p}, kinds...)) == 0 })
	found := what + " in " + Count(len(places), "place")
	if len(g.scope.projects) > 1 {
		found = what + " in " + g.share(len(projects))
	}
	return Evidence{key, true, found, places[0], 2*len(projects) >= len(roots(g.scope.projects))}
}

func (g *Group) share(projects int) string {
	return portion(projects, len(roots(g.scope.projects)), "project")
}

func (e *Estate) placesOf(projects []*project, kinds ...string) []model.Location {
	files := filesOf(projects, model.OpenTofu)
	var places []model.Location
	for _, workaround := range e.facts.Workarounds {
		for _, at := range workaround.Locations {
			if _, inside := slices.BinarySearch(files, at.File); inside && slices.Contains(kinds, workaround.Kind) {
				places = append(places, at)
			}
		}
	}
	return places
}
