package analyze

import (
	"context"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
)

// A writer is one environment of one project, with the state that it is applied to.
type writer struct {
	project *model.Project
	model.Environment
}

// A stateIndex finds the projects of one revision by their states.
type stateIndex struct {
	all []writer
	// byName has the writers whose state's name is known, and others the rest.
	byName map[string][]writer
	others []writer
}

// request asks for a project of the revision, with no schemas and no links.
func (v *revision) request(project *model.Project) engine.Request {
	return engine.Request{Project: project, Settings: projectSettings(v.config, project)}
}

// environmentsOf returns none if the front end crashes, which the evaluation then reports.
func (v *revision) environmentsOf(ctx context.Context, project *model.Project) []model.Environment {
	return v.environments.Get(project, func() (environments []model.Environment) {
		if twin := v.twin(project); twin != nil {
			return v.head.environmentsOf(ctx, twin)
		}
		if v.crashed[project.Tool] == nil {
			_ = catch(func() { environments = v.frontends[project.Tool].Environments(ctx, v.request(project)) })
		}
		return environments
	})
}

// targetsOf returns the links that a project may have, without evaluating it.
func (v *revision) targetsOf(ctx context.Context, project *model.Project) []*model.Link {
	return v.targets.Get(project, func() (links []*model.Link) {
		if twin := v.twin(project); twin != nil {
			return v.head.targetsOf(ctx, twin)
		}
		linker, isLinker := v.frontends[project.Tool].(engine.Linker)
		if isLinker && v.crashed[project.Tool] == nil && catch(func() { links = linker.Targets(ctx, v.request(project)) }) != nil {
			return []*model.Link{{}}
		}
		return links
	})
}

func (v *revision) projectsOf(tool model.Tool) []*model.Project {
	return filter(v.projects, func(project *model.Project) bool { return project.Tool == tool })
}

// states indexes the projects of a tool, whether or not the user's paths select them.
func (v *revision) states(ctx context.Context, tool model.Tool) *stateIndex {
	return v.indexes.Get(tool, func() *stateIndex {
		projects := v.projectsOf(tool)
		parallel.Each(projects, func(project *model.Project) { v.environmentsOf(ctx, project) })
		index := &stateIndex{byName: map[string][]writer{}}
		for _, project := range projects {
			for _, environment := range v.environmentsOf(ctx, project) {
				index.add(writer{project, environment})
			}
		}
		return index
	})
}

func (x *stateIndex) add(w writer) {
	name := w.StateName
	if name.Backend == "" {
		return
	}
	x.all = append(x.all, w)
	if isPattern(name.Name) {
		x.others = append(x.others, w)
	} else {
		x.byName[comparableName(name)] = append(x.named(name), w)
	}
}

// named returns the writers whose state has the same name, in any container.
func (x *stateIndex) named(name model.StateName) []writer { return x.byName[comparableName(name)] }

// comparableName allows for HCP Terraform, which ignores the case of a workspace's name.
func comparableName(name model.StateName) string {
	if name.Backend == model.RemoteBackend {
		return strings.ToLower(name.Name)
	}
	return name.Name
}

// mayWrite returns the writers of which nothing known rules out that they have a state.
func (x *stateIndex) mayWrite(target model.StateName) []writer {
	if target.Backend == "" {
		return x.all
	}
	candidates := x.all
	if !isPattern(target.Name) {
		candidates = slices.Concat(x.named(target), x.others)
	}
	var found []writer
	for _, w := range candidates {
		if name := w.StateName; name.Backend == target.Backend && mayEqual(name.Container, target.Container) && mayEqual(comparableName(name), comparableName(target)) {
			found = append(found, w)
		}
	}
	return found
}

func isPattern(text string) bool { return strings.Contains(text, model.Wildcard) }

// mayEqual reports whether two texts with wildcards can stand for one text.
func mayEqual(a, b string) bool {
	if !isPattern(a) {
		a, b = b, a
	}
	if !isPattern(a) {
		return a == b
	}
	pieces := strings.Split(a, model.Wildcard)
	first, last := pieces[0], pieces[len(pieces)-1]
	if others := strings.Split(b, model.Wildcard); len(others) > 1 {
		start, end := others[0], others[len(others)-1]
		return (strings.HasPrefix(first, start) || strings.HasPrefix(start, first)) && (strings.HasSuffix(last, end) || strings.HasSuffix(end, last))
	}
	rest, matches := strings.CutPrefix(b, first)
	for _, piece := range pieces[1 : len(pieces)-1] {
		var found bool
		_, rest, found = strings.Cut(rest, piece)
		matches = matches && found
	}
	return matches && strings.HasSuffix(rest, last)
}
