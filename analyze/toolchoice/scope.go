package toolchoice

import (
	"fmt"
	"path"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A scope is the part of the scan that a group's paths reach.
type scope struct {
	// paths are from the repository's root.
	paths    []string
	projects []*project
	owned    []*instance
	notes    []string
	// skipped marks a group that lies outside what was scanned, so that its current tool is not known.
	skipped bool
}

// groupsByTool makes each tool's projects one group, of which nothing is known.
func (e *Estate) groupsByTool() []*Answers {
	var groups []*Answers
	for _, tool := range toolsOf(e.projects) {
		groups = append(groups, &Answers{Name: string(tool), Tool: tool, Values: map[string]any{}})
	}
	return groups
}

func (e *Estate) scopeOf(answers *Answers) scope {
	s := scope{paths: []string{}}
	candidates := e.projects
	if answers.Tool == terraform {
		candidates = ofTool(e.projects, model.OpenTofu)
	} else if answers.Tool != "" {
		candidates = ofTool(e.projects, answers.Tool)
	}
	unscanned := 0
	for i, given := range answers.Paths {
		name, exists := e.resolve(given, answers.locate().File)
		s.paths = append(s.paths, name)
		place := answers.locate(keyPaths, i)
		switch {
		case !exists:
			s.notes = append(s.notes, fmt.Sprintf("%s: %s does not exist, so it adds nothing to the group %s.", place, given, answers.Name))
		case !e.scanned(name):
			unscanned++
			s.notes = append(s.notes, fmt.Sprintf("%s: %s is outside the paths that were scanned.", place, name))
		case !slices.ContainsFunc(candidates, func(p *project) bool { return p.reachedBy(name) }):
			s.notes = append(s.notes, fmt.Sprintf("%s: %s holds no project, so it adds nothing to the group %s.", place, name, answers.Name))
		}
	}
	s.skipped = unscanned > 0 && unscanned == len(answers.Paths)
	if s.skipped {
		s.notes = []string{fmt.Sprintf("The group %s is left out: it is outside the paths that were scanned.", answers.Name)}
		return s
	}
	reach := s.paths
	if len(reach) == 0 && answers.Tool != "" {
		reach = []string{"."}
	}
	for _, p := range candidates {
		if slices.ContainsFunc(reach, p.reachedBy) {
			s.projects = append(s.projects, p)
			s.owned = append(s.owned, p.ownedUnder(reach)...)
		}
	}
	return s
}

// resolve reads a path from the repository's root, or else from the folder of the answers file.
func (e *Estate) resolve(given, answersFile string) (name string, exists bool) {
	for _, name := range []string{given, path.Join(path.Dir(answersFile), given)} {
		if _, err := e.tree.Stat(name); err == nil {
			return name, true
		}
	}
	return given, false
}

func (e *Estate) scanned(name string) bool {
	return slices.ContainsFunc(e.paths, func(scanned string) bool {
		return source.Within(name, scanned) || source.Within(scanned, name)
	})
}

// reachedBy reports whether a path holds the project, or some of the files in the project's folder.
// A shared module elsewhere does not bring along all its callers.
func (p *project) reachedBy(name string) bool {
	return source.Within(p.Path, name) ||
		source.Within(name, p.Path) && slices.ContainsFunc(p.Files, func(file string) bool { return source.Within(file, name) })
}

func (p *project) ownedUnder(paths []string) []*instance {
	under := func(file string) bool {
		return slices.ContainsFunc(paths, func(name string) bool { return source.Within(file, name) })
	}
	if under(p.Path) {
		return p.owned
	}
	return slices.DeleteFunc(slices.Clone(p.owned), func(resource *instance) bool {
		return !under(resource.Location.File) && !under(resource.requestedIn)
	})
}

func (e *Estate) ungrouped(groups []*Group) []ProjectRef {
	grouped := map[*project]bool{}
	for _, group := range groups {
		for _, p := range group.scope.projects {
			grouped[p] = true
		}
	}
	refs := []ProjectRef{}
	for _, p := range e.projects {
		if !grouped[p] {
			refs = append(refs, p.ref())
		}
	}
	return refs
}
