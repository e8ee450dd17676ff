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
	"github.com/iac-advisor/iac-advisor/policies"
)

// A job is the work on one project.
type job struct {
	project *model.Project
	// former is the project in the base, or nil. For one that only the base has, it is project too.
	former  *model.Project
	removed bool

	environments []*Environment
	verdicts     []policies.Verdict
	// prior holds the base's graphs by environment, and priorVerdicts what the rules found in them.
	prior         map[string]*model.Graph
	priorVerdicts []policies.Verdict
	// untouched says that the change cannot affect the project, so that its base is itself.
	untouched bool
}

func (r *run) evaluateAll(ctx context.Context) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var lock sync.Mutex
	done := 0
	for _, j := range r.jobs {
		group.Go(func() (err error) {
			if crash := catch(func() { err = r.work(groupCtx, j) }); crash != nil {
				j.environments = []*Environment{{Name: model.DefaultEnvironment, Graph: crashedGraph(j.project, crash)}}
			}
			lock.Lock()
			defer lock.Unlock()
			if done++; r.options.Progress != nil {
				r.options.Progress(done, len(r.jobs))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (r *run) work(ctx context.Context, j *job) error {
	if r.base != nil {
		r.evaluateChange(ctx, j)
	} else {
		for _, graph := range r.evaluate(ctx, r.head, j.project, nil) {
			j.environments = append(j.environments, &Environment{
				Name: graph.Environment, Graph: graph, Steps: engine.Diff(j.project.Tool, &model.Graph{}, graph).Steps,
			})
		}
	}
	if err := r.applyRecords(ctx, j); err != nil {
		return err
	}
	if r.options.SkipRules {
		return nil
	}
	return r.judge(ctx, j)
}

func (r *run) request(v *revision, project *model.Project) engine.Request {
	request := engine.Request{Project: project, Environment: r.options.Environment, Settings: projectSettings(v.config, project)}
	if !slices.Contains(r.paths, ".") {
		request.Paths = r.paths
	}
	return request
}

func (r *run) evaluate(ctx context.Context, v *revision, project *model.Project, prior map[string]*model.Graph) (graphs []*model.Graph) {
	crash := v.crashed[project.Tool]
	if crash == nil {
		request := r.request(v, project)
		request.Prior = prior
		crash = catch(func() { graphs = v.frontends[project.Tool].Evaluate(ctx, request) })
	}
	if crash != nil {
		return []*model.Graph{crashedGraph(project, crash)}
	}
	return graphs
}

func crashedGraph(project *model.Project, crash any) *model.Graph {
	return &model.Graph{Environment: model.DefaultEnvironment, Failed: true, Gaps: []model.Gap{{
		Code:     "internal-error",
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
