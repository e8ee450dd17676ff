package analyze

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

// evaluateChange evaluates a project against its base. What the change cannot affect is evaluated once.
func (c *checker) evaluateChange(ctx context.Context, j *job) {
	var graphs []*model.Graph
	if !j.removed && !c.touchesSources(j) {
		graphs = c.evaluate(ctx, c.head, j, nil)
		j.untouched = !j.reads.AffectedBy(c.base.changes...)
	}
	j.prior = map[string]*model.Graph{}
	switch {
	case j.untouched:
		for _, graph := range graphs {
			j.prior[graph.Environment] = graph
		}
	case j.former != nil:
		for _, graph := range c.evaluate(ctx, c.base, j, nil) {
			j.prior[graph.Environment] = graph
		}
	}
	if !j.untouched && !j.removed {
		graphs = c.evaluate(ctx, c.head, j, j.prior)
	}
	for _, graph := range graphs {
		j.environments = append(j.environments, j.compare(j.priorOf(graph, len(graphs)), graph))
	}
	j.addRemovedEnvironments(graphs)
}

func (c *checker) touchesSources(j *job) bool {
	own := []string{c.settings.File, c.base.config.File}
	// Adding a file changes a project, and a program reads whatever lies around it.
	if j.project.Tool != model.Crossplane {
		own = append(own, j.project.Path)
	}
	return j.former == nil || c.options.Engine.Manifests != nil ||
		c.base.touches(own) || c.base.touches(j.project.Files) || c.base.touches(j.former.Files)
}

// priorOf returns the base's graph for an environment. A base that failed before it knew its
// environments stands for all of them, and a lone environment that got a name is still the same one.
func (j *job) priorOf(graph *model.Graph, environments int) *model.Graph {
	if prior := j.prior[graph.Environment]; prior != nil {
		return prior
	}
	if len(j.prior) == 1 {
		for name, prior := range j.prior {
			unnamed := name == model.DefaultEnvironment || graph.Environment == model.DefaultEnvironment
			if prior.Failed || environments == 1 && unnamed {
				return prior
			}
		}
	}
	return &model.Graph{}
}

func (j *job) compare(before, after *model.Graph) *Environment {
	plan := engine.Diff(j.project.Tool, before, after)
	return &Environment{Name: after.Environment, Graph: plan.Graph, Steps: plan.Steps, compared: true}
}

// addRemovedEnvironments lists what the base managed in environments that are gone.
func (j *job) addRemovedEnvironments(graphs []*model.Graph) {
	for _, name := range slices.Sorted(maps.Keys(j.prior)) {
		before := j.prior[name]
		if slices.ContainsFunc(graphs, func(graph *model.Graph) bool { return graph.Failed || j.priorOf(graph, len(graphs)) == before }) {
			continue
		}
		after := &model.Graph{Environment: name}
		environment := j.compare(before, after)
		// What is gone from a GitOps repository is pruned. Nothing runs the other tools on a folder that is gone.
		if j.project.Tool != model.Crossplane || !j.removed {
			for _, step := range environment.Steps {
				step.Action, step.Certain, step.Refused = model.Forget, true, false
				step.Note = "orphaned: it stays as it is, and nothing in the repository manages it"
			}
			if len(environment.Steps) > 0 && !j.project.Reusable {
				environment.Graph.Notes = append(environment.Graph.Notes, fmt.Sprintf("environment %s is gone, which destroys nothing: its resources are orphaned", name))
			}
		}
		j.environments = append(j.environments, environment)
	}
}
