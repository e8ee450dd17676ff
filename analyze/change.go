package analyze

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// evaluateChange evaluates a project against its base. What the change cannot affect is evaluated once.
func (c *checker) evaluateChange(ctx context.Context, j *job) {
	j.prior = map[string]*model.Graph{}
	if !j.removed && !c.touchesSources(j) {
		graphs := c.evaluate(ctx, c.head, c.request(c.head, j))
		if !j.reads.AffectedBy(c.base.changes...) && !readsAffected(graphs) {
			j.setUntouched(graphs)
			return
		}
	}
	var pairs []environmentPair
	if j.former != nil {
		pairs = c.selectPairs(c.pairEnvironments(ctx, j))
	}
	gone := c.evaluateBase(ctx, j, pairs)
	graphs := c.evaluateHead(ctx, j, pairs)
	if c.failsAsBefore(j, graphs) {
		j.setUntouched(graphs)
		return
	}
	for _, graph := range graphs {
		doubt := j.doubt
		if index := slices.IndexFunc(pairs, func(pair environmentPair) bool { return pair.name == graph.Environment }); index >= 0 {
			doubt = cmp.Or(doubt, pairs[index].doubt)
		}
		j.compare(j.priorOf(graph.Environment), graph, doubt)
	}
	for _, pair := range pairs {
		if before := gone[pair.former.Name]; before != nil && !slices.ContainsFunc(graphs, hasFailed) {
			j.addRemovedEnvironment(before, cmp.Or(pair.doubt, j.doubt))
		}
	}
}

func hasFailed(graph *model.Graph) bool { return graph.Failed }

func (c *checker) touchesSources(j *job) bool {
	own := []string{c.settings.File, c.base.config.File}
	// Adding a file changes a project, and a program reads whatever lies around it.
	if j.project.Tool != model.Crossplane {
		own = append(own, j.project.Path)
	}
	return c.touchesFiles(j) || c.base.touches(own)
}

func (c *checker) touchesFiles(j *job) bool {
	return j.former == nil || c.options.Engine.Manifests != nil || c.base.touches(j.project.Files) || c.base.touches(j.former.Files)
}

// failsAsBefore reports whether a project fails in both revisions, and the change is only near it.
func (c *checker) failsAsBefore(j *job, graphs []*model.Graph) bool {
	if len(graphs) == 0 || c.touchesFiles(j) {
		return false
	}
	for _, graph := range graphs {
		if !graph.Failed || !j.priorOf(graph.Environment).Failed {
			return false
		}
	}
	return !slices.ContainsFunc(c.base.changes, func(change source.Change) bool {
		return j.reads.AffectedBy(source.Change{Name: change.Name})
	})
}

func (j *job) setUntouched(graphs []*model.Graph) {
	j.untouched, j.prior = true, map[string]*model.Graph{}
	for _, graph := range graphs {
		j.prior[graph.Environment] = graph
		j.compare(graph, graph, "")
	}
}

// selectPairs keeps the environment that the user chose, under its present name or its former one.
func (c *checker) selectPairs(pairs []environmentPair) []environmentPair {
	chosen := c.options.Environment
	if chosen == "" {
		return pairs
	}
	index := slices.IndexFunc(pairs, func(pair environmentPair) bool { return pair.name == chosen })
	if index < 0 {
		index = slices.IndexFunc(pairs, func(pair environmentPair) bool { return pair.former.Name == chosen })
	}
	if index < 0 {
		return nil
	}
	return pairs[index : index+1]
}

// evaluateBase fills j.prior, and returns the graphs of the environments that are gone.
func (c *checker) evaluateBase(ctx context.Context, j *job, pairs []environmentPair) map[string]*model.Graph {
	if j.former == nil || len(pairs) == 0 && c.options.Environment != "" {
		return nil
	}
	request := c.request(c.base, j)
	// nameInBase is the name under which the base is evaluated. An implicit environment takes its
	// present one, since a stack's name is part of every address.
	nameInBase := func(pair environmentPair) string {
		if pair.former.Implicit && pair.name != "" {
			return pair.name
		}
		return pair.former.Name
	}
	for _, pair := range pairs {
		if pair.former.Implicit {
			request.Settings.Environments[nameInBase(pair)] = engine.EnvironmentSettings{}
		}
		if request.Environment != "" {
			request.Environment = nameInBase(pair)
		}
	}
	gone := map[string]*model.Graph{}
	for _, graph := range c.evaluateInBase(ctx, request) {
		name := graph.Environment
		index := slices.IndexFunc(pairs, func(pair environmentPair) bool { return nameInBase(pair) == name })
		switch {
		case index < 0:
			j.prior[name] = graph
		case pairs[index].name != "":
			j.prior[pairs[index].name] = graph
		default:
			// Another environment may have taken the name.
			j.prior[name+" (gone)"] = graph
			gone[name] = graph
		}
	}
	return gone
}

func (c *checker) evaluateHead(ctx context.Context, j *job, pairs []environmentPair) []*model.Graph {
	if j.removed {
		return nil
	}
	request := c.request(c.head, j)
	request.Prior = j.prior
	if request.Environment != "" && len(pairs) == 1 {
		request.Environment = cmp.Or(pairs[0].name, request.Environment)
	}
	return c.evaluate(ctx, c.head, request)
}

// priorOf returns the base's graph for an environment. A base that failed before it knew its
// environments stands for all of them.
func (j *job) priorOf(environment string) *model.Graph {
	if prior := j.prior[environment]; prior != nil {
		return prior
	}
	for _, prior := range j.prior {
		if prior.Failed && len(j.prior) == 1 {
			return prior
		}
	}
	return &model.Graph{}
}

// compare adds an environment. With a doubt that both sides are one, what it would destroy is a gap and no error.
func (j *job) compare(before, after *model.Graph, doubt string) *Environment {
	plan := engine.Diff(j.project.Tool, before, after)
	if doubt != "" && plan.Doubt(doubt) {
		plan.Graph.Gaps = append(plan.Graph.Gaps, j.unmatched(after.Environment, "this change may replace or delete resources: "+doubt))
	}
	environment := &Environment{Name: after.Environment, Graph: plan.Graph, Steps: plan.Steps, compared: true}
	j.environments = append(j.environments, environment)
	return environment
}

func (j *job) unmatched(environment, reason string) model.Gap {
	return model.Gap{
		Code: model.GapBaseUnmatched, Subject: environment, Reason: reason, Location: model.Location{File: j.project.Path},
		Remedy: "move, rename or delete it in a change of its own, or compare with the real record, with --state or --plan",
	}
}

// addRemovedEnvironment lists what the base managed in an environment that is gone.
func (j *job) addRemovedEnvironment(before *model.Graph, doubt string) {
	name := before.Environment
	environment := j.compare(before, &model.Graph{Environment: name}, "")
	// What is gone from a GitOps repository is pruned. Nothing runs the other tools on a folder that is gone.
	if j.project.Tool == model.Crossplane && j.removed {
		environment.Graph.Facts = engine.DeletedXRDs(before, nil)
		return
	}
	for _, step := range environment.Steps {
		step.Action = model.Forget
		step.Certain = doubt == ""
		step.Refused = false
		step.Note = "orphaned: it stays as it is, and nothing in the repository manages it"
	}
	graph := engine.WithoutComparison(environment.Graph)
	environment.Graph = graph
	switch {
	case len(before.Resources) == 0 && len(before.Gaps) == 0:
	case doubt != "" && j.removed:
		graph.Gaps = append(graph.Gaps, j.unmatched("", fmt.Sprintf("the base's project %s has no match, so it was not compared, yet %s", j.project.Path, doubt)))
	case doubt != "":
		graph.Gaps = append(graph.Gaps, j.unmatched(name, fmt.Sprintf("the base's environment %s has no match, so it was not compared, yet %s", name, doubt)))
	case !j.project.Reusable:
		graph.Notes = append(graph.Notes, fmt.Sprintf("environment %s is gone, which destroys nothing: its resources are orphaned", name))
	}
}
