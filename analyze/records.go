package analyze

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// A record is a state or a plan that the user gave for one environment.
type record struct {
	// flag is the argument as it was given, for messages.
	flag   string
	isPlan bool
	job    *job
	// environment is empty when the project must have only one.
	environment string
	file        string
	content     []byte
	used        bool
}

func (c *checker) matchRecords() error {
	c.records = nil
	for i, argument := range slices.Concat(c.options.States, c.options.Plans) {
		rec := &record{flag: "--state " + argument, isPlan: i >= len(c.options.States)}
		if rec.isPlan {
			rec.flag = "--plan " + argument
		}
		if err := c.matchRecord(rec, argument); err != nil {
			return fmt.Errorf("%s: %w", rec.flag, err)
		}
		c.records = append(c.records, rec)
	}
	return nil
}

func (c *checker) matchRecord(rec *record, argument string) error {
	target, file, named := strings.Cut(argument, "=")
	if _, err := os.Stat(argument); err == nil || !named {
		target, file = "", argument
	}
	abs, err := resolve(file)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(abs)
	if err != nil {
		return err
	}
	rec.content, rec.file = source.Decode(content), filepath.Base(abs)
	if name, inside := c.tree.Rel(abs); inside {
		rec.file = name
	}
	target, rec.environment, _ = strings.Cut(target, ":")
	var matches []*job
	var readers []string
	for _, j := range c.jobs {
		if !rec.readBy(c.head.frontends[j.project.Tool]) || j.removed {
			continue
		}
		readers = append(readers, j.project.Path)
		if target == "" || c.names(target, j.project) {
			matches = append(matches, j)
		}
	}
	// A folder may hold the projects of two tools.
	if len(matches) > 1 && !slices.ContainsFunc(matches, func(j *job) bool { return j.project.Path != matches[0].project.Path }) {
		matches = preferring(matches, func(j *job) bool {
			trial := *rec
			trial.job = j
			_, err := trial.plan(c.head.frontends[j.project.Tool], &model.Graph{})
			return err == nil
		})
	}
	switch {
	case len(readers) == 0:
		return fmt.Errorf("no project under %s takes such a file", c.describePaths())
	case len(matches) != 1:
		return fmt.Errorf("say which project it is for, as PROJECT[:ENV]=FILE; the projects are %s", strings.Join(readers, ", "))
	}
	rec.job = matches[0]
	return nil
}

func (rec *record) readBy(frontend engine.Frontend) bool {
	_, readsPlans := frontend.(engine.PlanReader)
	_, readsStates := frontend.(engine.RecordReader)
	return rec.isPlan && readsPlans || !rec.isPlan && readsStates
}

// names accepts a project's path from the root, as the output has it, or from the working directory.
func (c *checker) names(target string, project *model.Project) bool {
	abs, _ := resolve(target)
	return path.Clean(filepath.ToSlash(target)) == project.Path || abs == c.tree.Abs(project.Path)
}

// applyRecords puts what the real tool recorded, or plans now, in the base's place.
func (c *checker) applyRecords(ctx context.Context, j *job) error {
	frontend := c.head.frontends[j.project.Tool]
	for _, environment := range j.environments {
		rec, err := c.recordFor(j, environment)
		if err != nil {
			return err
		}
		var plan *engine.Plan
		switch planner, plans := frontend.(engine.Planner); {
		case rec != nil:
			plan, err = rec.plan(frontend, engine.WithoutComparison(environment.Graph))
			if err != nil {
				return fmt.Errorf("%s: %w", rec.flag, err)
			}
		case plans && c.options.Engine.CLI && c.base == nil:
			plan = askTool(ctx, planner, c.request(c.head, j), environment)
		}
		if plan != nil {
			environment.Graph, environment.Steps = plan.Graph, plan.Steps
			environment.compared = true
		}
	}
	return nil
}

func (c *checker) recordFor(j *job, environment *Environment) (*record, error) {
	var found *record
	for _, rec := range c.records {
		switch {
		case rec.job != j || rec.environment != "" && rec.environment != environment.Name:
		case rec.environment == "" && len(j.environments) > 1:
			return nil, fmt.Errorf("%s: say which environment it is for, as %s:ENV=FILE; the environments are %s", rec.flag, j.project.Path, j.environmentNames())
		case found != nil:
			return nil, fmt.Errorf("%s and %s are for the same environment", found.flag, rec.flag)
		default:
			found = rec
			rec.used = true
		}
	}
	return found, nil
}

func (j *job) environmentNames() string {
	names := make([]string, len(j.environments))
	for i, environment := range j.environments {
		names[i] = environment.Name
	}
	return strings.Join(names, ", ")
}

func (rec *record) plan(frontend engine.Frontend, graph *model.Graph) (*engine.Plan, error) {
	if rec.isPlan {
		return frontend.(engine.PlanReader).ReadPlan(graph, rec.content)
	}
	state, err := frontend.(engine.RecordReader).ReadState(rec.file, rec.content)
	if err != nil {
		return nil, err
	}
	graph.Facts = slices.Concat(graph.Facts, state.Facts)
	graph.Declarations = slices.Concat(graph.Declarations, state.Declarations)
	graph.Hidden = slices.Concat(graph.Hidden, state.Hidden)
	graph.Gaps = slices.Concat(graph.Gaps, state.Gaps)
	return engine.Diff(rec.job.project.Tool, state, graph), nil
}

// askTool fails the environment when the tool does: the user asked for its answer, not for ours.
func askTool(ctx context.Context, planner engine.Planner, request engine.Request, environment *Environment) *engine.Plan {
	if environment.Graph.Failed {
		return nil
	}
	request.Environment = environment.Name
	plan, err := planner.Plan(ctx, request, environment.Graph)
	if err != nil {
		environment.Graph.Failed = true
		environment.Graph.Gaps = append(environment.Graph.Gaps, model.Gap{
			Code: model.GapCLIFailed, Reason: err.Error(), Remedy: "make the tool's own preview work in this folder, or leave out --engine cli",
			Location: model.Location{File: request.Project.Path},
		})
		return nil
	}
	return plan
}

func (c *checker) checkRecordsUsed() error {
	for _, rec := range c.records {
		if !rec.used && len(rec.job.environments) > 0 && !rec.job.environments[0].Graph.Failed {
			return fmt.Errorf("%s: %s has no such environment; it has %s", rec.flag, rec.job.project.Path, rec.job.environmentNames())
		}
	}
	return nil
}
