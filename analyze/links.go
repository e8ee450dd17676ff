package analyze

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/memo"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A Link is one environment's read of another project's outputs.
type Link struct {
	From model.LinkEnd
	*model.Link
}

// A linker evaluates each project once, be it for its own job or for a project that reads its outputs.
//
// A reader waits for the project that it reads only if that cannot lead back to it. Otherwise it gets
// the outputs of an isolated evaluation, which follows no link. So cycles end, and in the same way
// whichever project comes first.
type linker struct {
	c *checker
	// selected are the projects of the user's jobs, and kept the evaluations of those that are current.
	selected    map[*model.Project]bool
	kept        map[*model.Project]*job
	evaluations memo.Map[evaluationKey, *job]
	// upstreams are by a job's project: those of the jobs that it may read, in either revision.
	upstreams memo.Map[*model.Project, []*model.Project]
	reached   memo.Map[*model.Project, map[*model.Project]bool]
}

type evaluationKey struct {
	project *model.Project
	// environment is empty for all of them.
	environment string
	isolated    bool
}

func (c *checker) newLinker() *linker {
	l := &linker{c: c, selected: map[*model.Project]bool{}, kept: map[*model.Project]*job{}}
	for _, j := range c.jobs {
		l.selected[j.project] = true
		if j.current {
			l.kept[j.project] = j.evaluation
		}
	}
	return l
}

// pairOf returns a job, not yet begun, for a project of either revision.
func (c *checker) pairOf(project *model.Project) job {
	if pair := c.pairs[project]; pair != nil {
		return job{project: pair.project, former: pair.former, removed: pair.removed, doubt: pair.doubt}
	}
	return job{project: project}
}

// evaluated returns a job that has a project's graphs and steps, and no verdicts.
func (l *linker) evaluated(ctx context.Context, key evaluationKey) *job {
	if chosen := l.c.options.Environment; l.selected[key.project] && !key.isolated && (chosen == "" || chosen == key.environment) {
		key.environment = chosen
		if kept := l.kept[key.project]; kept != nil {
			return kept
		}
	}
	return l.evaluations.Get(key, func() *job {
		j := l.c.pairOf(key.project)
		j.reads = &source.Reads{}
		c := *l.c
		c.options.Environment = key.environment
		if !key.isolated {
			c.follow = func(v *revision, environment string, link *model.Link) { l.follow(ctx, &j, v, environment, link) }
		}
		if crash := catch(func() { c.evaluateProject(ctx, &j) }); crash != nil {
			j.environments = []*Environment{{Name: model.DefaultEnvironment, Graph: crashedGraph(j.project, crash)}}
		}
		return &j
	})
}

// follow resolves a link that a job meets in one revision, and gives it the outputs at its end.
func (l *linker) follow(ctx context.Context, reader *job, v *revision, environment string, link *model.Link) {
	project := reader.project
	if v == l.c.base {
		project = reader.former
	}
	to := v.resolve(ctx, project, environment, link)
	link.To, link.Guessed = to.end(), to.guessed
	// A project that reads its own state gets what an earlier run left there.
	if to.project == nil || to.project == project && (to.environment == "" || to.environment == environment) {
		return
	}
	key := evaluationKey{project: l.c.pairOf(to.project).project, environment: to.environment}
	if l.c.isSpared != nil && l.c.isSpared(key.project) {
		link.Outputs = &model.Outputs{}
		return
	}
	if environments := v.environmentsOf(ctx, to.project); key.environment == "" && len(environments) > 0 {
		key.environment = environments[0].Name
	}
	key.isolated = !slices.Contains(l.upstreamsOf(ctx, reader.project), key.project) || l.reachedFrom(ctx, key.project)[reader.project]
	upstream := l.evaluated(ctx, key)
	reader.reads.Include(upstream.reads)
	graph := upstream.graphIn(v == l.c.base, key.environment)
	if graph == nil || graph.Failed || graph.Outputs == nil {
		// The base's may have had outputs.
		link.Outputs = &model.Outputs{Affected: !upstream.untouched}
		return
	}
	outputs := *graph.Outputs
	outputs.Affected = !upstream.untouched
	if to.guessed || to.environment == "" {
		outputs.ByName, outputs.Changes = withoutValues(outputs.ByName), nil
		// Every environment of a root has the same outputs, but a program can give each stack its own.
		outputs.Complete = outputs.Complete && !to.guessed && to.project.Tool == model.OpenTofu
	}
	link.Outputs = &outputs
}

func withoutValues(outputs map[string]model.Output) map[string]model.Output {
	names := make(map[string]model.Output, len(outputs))
	for name, output := range outputs {
		unknown := model.Values{Inputs: map[string]any{"value": nil}, Unknown: []model.Unknown{{Path: model.Path{"value"}}}}
		names[name] = model.Output{Values: unknown, Sensitive: output.Sensitive}
	}
	return names
}

// graphIn returns the graph of an environment under the name that it has in one revision, or nil.
func (j *job) graphIn(base bool, environment string) *model.Graph {
	if !base {
		if index := slices.IndexFunc(j.environments, func(e *Environment) bool { return e.Name == environment }); index >= 0 {
			return j.environments[index].Graph
		}
		return nil
	}
	for _, graph := range j.prior {
		if graph.Environment == environment || len(j.prior) == 1 {
			return graph
		}
	}
	return nil
}

func (l *linker) upstreamsOf(ctx context.Context, project *model.Project) []*model.Project {
	return l.upstreams.Get(project, func() (upstreams []*model.Project) {
		add := func(v *revision, reader *model.Project) {
			for _, link := range v.targetsOf(ctx, reader) {
				for _, upstream := range v.mayLeadTo(ctx, reader, link) {
					upstreams = append(upstreams, l.c.pairOf(upstream).project)
				}
			}
		}
		pair := l.c.pairOf(project)
		if !pair.removed {
			add(l.c.head, pair.project)
		}
		if pair.former != nil {
			add(l.c.base, pair.former)
		}
		slices.SortFunc(upstreams, compareProjects)
		return slices.Compact(upstreams)
	})
}

// reachedFrom returns a project, and all that it may read through any number of links.
func (l *linker) reachedFrom(ctx context.Context, start *model.Project) map[*model.Project]bool {
	return l.reached.Get(start, func() map[*model.Project]bool {
		return reachable([]*model.Project{start}, func(project *model.Project) []*model.Project { return l.upstreamsOf(ctx, project) })
	})
}

func reachable(starts []*model.Project, next func(*model.Project) []*model.Project) map[*model.Project]bool {
	reached := map[*model.Project]bool{}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		if project := queue[0]; !reached[project] {
			reached[project], queue = true, append(queue, next(project)...)
		}
	}
	return reached
}

// readsAffected reports whether the change may reach some graphs through their links.
func readsAffected(graphs []*model.Graph) bool {
	return slices.ContainsFunc(graphs, func(graph *model.Graph) bool {
		return slices.ContainsFunc(graph.Links, func(link *model.Link) bool { return link.Outputs != nil && link.Outputs.Affected })
	})
}

// links returns those of a job's environments.
func (j *job) links() []Link {
	var links []Link
	for _, environment := range j.environments {
		for _, link := range environment.Graph.Links {
			links = append(links, Link{model.LinkEnd{Tool: j.project.Tool, Path: j.project.Path, Environment: environment.Name}, link})
		}
	}
	return links
}

// leadAsBefore reports whether the links of a job from before an update still have the same ends.
func (c *checker) leadAsBefore(ctx context.Context, old *job) bool {
	return !slices.ContainsFunc(old.links(), func(link Link) bool {
		to := c.head.resolve(ctx, old.project, link.From.Environment, link.Link)
		return to.end() != link.To || to.guessed != link.Guessed
	})
}

// changedOutputNotes tell why a project that the change does not edit may have steps.
func (j *job) changedOutputNotes() []string {
	var notes []string
	for _, link := range j.links() {
		if link.Outputs == nil || len(link.Outputs.Changes) == 0 {
			continue
		}
		var names []string
		for _, change := range link.Outputs.Changes {
			names = append(names, change.Path[:1].String())
		}
		notes = append(notes, fmt.Sprintf("it reads %s, where this change may alter the outputs %s", link.To.Path, strings.Join(slices.Compact(names), ", ")))
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}
