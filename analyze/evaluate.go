package analyze

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/policies"
)

// A job is the work on one project.
type job struct {
	project *model.Project
	// former is the project in the base, or nil. For one that only the base has, it is project too.
	former  *model.Project
	removed bool
	// doubt says why the project may not be former, or why a removed one may live on.
	doubt string
	outcome
}

// An outcome is what a job found.
type outcome struct {
	// current says that the job is done, and that nothing that it read has changed since.
	current bool
	// reads are what the evaluation read of the working tree.
	reads *source.Reads
	// evaluation is the linker's job, whose graphs no record has replaced.
	evaluation *job

	environments []*Environment
	verdicts     []policies.Verdict
	// prior holds the base's graphs by their environment's present name, and priorVerdicts what the rules found in them.
	prior         map[string]*model.Graph
	priorVerdicts []policies.Verdict
	// untouched says that the change cannot affect the project, so that its base is itself.
	untouched bool
}

func (c *checker) evaluateAll(ctx context.Context) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	jobs := slices.DeleteFunc(slices.Clone(c.jobs), func(j *job) bool { return j.current })
	c.linker = c.newLinker()
	var lock sync.Mutex
	done := 0
	for _, j := range jobs {
		group.Go(func() error {
			var err error
			j.outcome = outcome{reads: &source.Reads{}}
			crash := catch(func() { err = c.work(groupCtx, j) })
			if crash != nil {
				j.environments = []*Environment{{Name: model.DefaultEnvironment, Graph: crashedGraph(j.project, crash)}}
			}
			lock.Lock()
			defer lock.Unlock()
			done++
			if c.options.Progress != nil {
				c.options.Progress(done, len(jobs))
			}
			return err
		})
	}
	if c.unaffected > 0 && slices.ContainsFunc(jobs, func(j *job) bool { return j.project.Tool == model.OpenTofu }) {
		// The conclusion needs every root's state, and a few jobs leave a core free.
		c.head.states(ctx, model.OpenTofu)
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (c *checker) work(ctx context.Context, j *job) error {
	evaluation := c.linker.evaluated(ctx, evaluationKey{project: j.project, environment: c.options.Environment})
	j.outcome, j.evaluation = evaluation.outcome, evaluation
	// The project's readers may still be at work on the originals.
	j.environments = nil
	for _, environment := range evaluation.environments {
		own := *environment
		own.Graph = new(*environment.Graph)
		j.environments = append(j.environments, &own)
	}
	c.noteSpared(j)
	if err := c.applyRecords(ctx, j); err != nil {
		return err
	}
	if c.options.SkipRules {
		return nil
	}
	return c.judge(ctx, j)
}

// evaluateProject gives a job its graphs and their steps.
func (c *checker) evaluateProject(ctx context.Context, j *job) {
	if c.base != nil {
		c.evaluateChange(ctx, j)
		return
	}
	for _, graph := range c.evaluate(ctx, c.head, c.request(c.head, j)) {
		j.environments = append(j.environments, &Environment{
			Name: graph.Environment, Graph: graph, Steps: engine.Diff(j.project.Tool, &model.Graph{}, graph).Steps,
		})
	}
}

// request asks for a job's project, as a revision has it.
func (c *checker) request(v *revision, j *job) engine.Request {
	request := engine.Request{Project: j.project, Environment: c.options.Environment, Schemas: c.settings.providers, Reads: j.reads}
	request.FindObstacles = c.options.migrating
	if v == c.base {
		request.Project, request.Reads = j.former, nil
	}
	request.Settings = projectSettings(v.config, request.Project)
	if !slices.Contains(c.paths, ".") {
		request.Paths = c.paths
	}
	if c.follow != nil {
		request.Follow = func(environment string, link *model.Link) { c.follow(v, environment, link) }
	}
	return request
}

func (c *checker) evaluate(ctx context.Context, v *revision, request engine.Request) (graphs []*model.Graph) {
	crash := v.crashed[request.Project.Tool]
	if crash == nil && v == c.base && request.Project.Tool != model.OpenTofu {
		crash = c.baseCopy.complete()
	}
	if crash == nil {
		crash = catch(func() { graphs = v.frontends[request.Project.Tool].Evaluate(ctx, request) })
	}
	if crash != nil {
		return []*model.Graph{crashedGraph(request.Project, crash)}
	}
	return graphs
}

func crashedGraph(project *model.Project, crash any) *model.Graph {
	return &model.Graph{Environment: model.DefaultEnvironment, Failed: true, Gaps: []model.Gap{{
		Code:     model.GapInternalError,
		Reason:   fmt.Sprintf("iac-advisor crashed on this project: %v", crash),
		Remedy:   "report it, with the smallest input that shows it",
		Location: model.Location{File: project.Path},
	}}}
}

// origin finds, in a stack trace, the product's own line that panicked.
func origin(stack []byte) string {
	frame := regexp.MustCompile(`(?s)\npanic\(.*?\ngithub\.com/iac-advisor/[^\n]*\n[^\n]*/([^/\n]+/[^/\n]+\.go:\d+)`)
	if match := frame.FindSubmatch(stack); match != nil {
		return " (" + string(match[1]) + ")"
	}
	return ""
}
