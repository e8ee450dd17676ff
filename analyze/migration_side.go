package analyze

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze/migration"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

var errNoProject = errors.New("no OpenTofu, Pulumi or Crossplane project")

// A side is a checker that is narrowed to one project in one environment.
type side struct {
	checker
	// environment is the one that the argument names, if it does.
	environment string
	job         *job
}

// splitSide reads PATH[:ENV]. A path may hold a colon itself.
func splitSide(argument string) (path, environment string) {
	colon := strings.LastIndex(argument, ":")
	if _, err := os.Stat(argument); err == nil || colon <= len(filepath.VolumeName(argument)) {
		return argument, ""
	}
	return argument[:colon], argument[colon+1:]
}

// evaluateSides returns a checker whose jobs are the sides'. The caller closes it.
func evaluateSides(ctx context.Context, options Options, arguments ...string) (_ *checker, sides []*side, err error) {
	shared := options.Environment
	options.Paths = nil
	options.Environment = ""
	options.migrating = true
	for _, argument := range arguments {
		path, environment := splitSide(argument)
		options.Paths = append(options.Paths, path)
		sides = append(sides, &side{environment: environment})
	}
	c, err := open(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		if err != nil {
			c.close()
		}
	}()
	for i, s := range sides {
		if err := s.narrow(c, i, sides[0].job); err != nil {
			return nil, nil, err
		}
	}
	if len(sides) > 1 && sides[0].isSame(sides[1]) {
		return nil, nil, fmt.Errorf("%s and %s are one project, and a migration needs two", arguments[0], arguments[1])
	}
	if err := assignStates(options.States, sides); err != nil {
		return nil, nil, err
	}
	c.jobs = nil
	for _, s := range sides {
		if err := s.evaluateOne(ctx, shared); err != nil {
			return nil, nil, err
		}
		c.jobs = append(c.jobs, s.job)
	}
	return c, sides, nil
}

// isSame knows that a repository has one Crossplane project, whose folders can be the two sides.
func (s *side) isSame(other *side) bool {
	return s.job.project == other.job.project && s.environment == other.environment &&
		(s.job.project.Tool != model.Crossplane || s.paths[0] == other.paths[0])
}

// narrow chooses the project at one of the run's paths. source is nil while the source is chosen.
func (s *side) narrow(c *checker, index int, source *job) error {
	workspace := *c.workspace
	workspace.given, workspace.paths = c.given[index:index+1], c.paths[index:index+1]
	s.checker = *c
	s.workspace = &workspace
	s.options.SkipRules = true
	projects := s.selected(c.head)
	if c.base != nil {
		projects = append(projects, s.selected(c.base)...)
	}
	jobs := slices.DeleteFunc(slices.Clone(c.jobs), func(j *job) bool { return !slices.Contains(projects, j.project) })
	// The folder that a plan wrote holds the source's removed blocks beside the target's files.
	jobs = preferring(jobs, func(j *job) bool { return source == nil || j.project.Tool != source.project.Tool })
	jobs = preferring(jobs, func(j *job) bool { return j.project.Path == s.paths[0] })
	jobs = preferring(jobs, func(j *job) bool { return !j.removed })
	if len(jobs) == 0 {
		return fmt.Errorf("%w under %s", errNoProject, s.describePaths())
	}
	if len(jobs) > 1 {
		names := make([]string, len(jobs))
		for i, j := range jobs {
			names[i] = fmt.Sprintf("%s (%s)", j.project.Path, j.project.Tool)
		}
		return fmt.Errorf("a side of a migration is one project, but %s holds %s", s.describePaths(), strings.Join(names, ", "))
	}
	own := *jobs[0]
	s.job, s.jobs = &own, []*job{&own}
	return nil
}

// preferring returns the jobs that pass a test, or all of them if none does.
func preferring(jobs []*job, test func(*job) bool) []*job {
	if !slices.ContainsFunc(jobs, test) {
		return jobs
	}
	return slices.DeleteFunc(jobs, func(j *job) bool { return !test(j) })
}

// assignStates gives each state to the first side that takes it, so that a bare file is the source's.
func assignStates(states []string, sides []*side) error {
	for _, argument := range states {
		var faults []error
		for _, s := range sides {
			rec := &record{flag: "--state " + argument}
			err := s.matchRecord(rec, argument)
			if err == nil {
				s.records = append(s.records, rec)
				break
			}
			faults = append(faults, err)
		}
		if len(faults) == len(sides) {
			return fmt.Errorf("--state %s: %w", argument, faults[0])
		}
	}
	return nil
}

// evaluateOne evaluates the side's own environment, else the one that both share, else its only one.
func (s *side) evaluateOne(ctx context.Context, shared string) error {
	s.options.Environment = cmp.Or(s.environment, shared)
	err := s.evaluateAll(ctx)
	if err == nil && len(s.job.environments) == 0 && s.options.Environment != "" {
		wanted := s.options.Environment
		s.options.Environment = ""
		err = s.evaluateAll(ctx)
		if err == nil && (s.environment != "" || s.job.environmentNames() != model.DefaultEnvironment) {
			return fmt.Errorf("%s has no environment %q; it has %s", s.describePaths(), wanted, s.job.environmentNames())
		}
	}
	if err == nil && len(s.job.environments) != 1 {
		return fmt.Errorf("say which environment to take, as %s:ENV; the environments are %s", s.describePaths(), s.job.environmentNames())
	}
	return errors.Join(err, s.checkRecordsUsed())
}

func (s *side) evaluated(ctx context.Context) migration.Side {
	environment := s.job.environments[0]
	evaluated := migration.Side{Project: s.job.project, Graph: environment.Graph, Steps: environment.Steps, HasState: len(s.records) > 0}
	for _, known := range s.head.environmentsOf(ctx, s.job.project) {
		if known.Name == environment.Name && !s.job.removed {
			evaluated.State = known.State
		}
	}
	if s.job.prior != nil {
		evaluated.Base = s.job.priorOf(environment.Name)
	}
	return evaluated
}

// readers returns the environments of the repository's other projects that read the side's outputs.
func (s *side) readers(ctx context.Context) []model.LinkEnd {
	own := model.LinkEnd{Tool: s.job.project.Tool, Path: s.job.project.Path}
	var readers []model.LinkEnd
	for _, project := range s.head.projects {
		if project == s.job.project || !slices.Contains(s.linker.upstreamsOf(ctx, project), s.job.project) {
			continue
		}
		for _, link := range s.linker.evaluated(ctx, evaluationKey{project: project}).links() {
			to := link.To
			if to.Environment == s.job.environments[0].Name {
				to.Environment = ""
			}
			if to == own && !slices.Contains(readers, link.From) {
				readers = append(readers, link.From)
			}
		}
	}
	return readers
}

// folder returns the project's folder from the working directory.
func (s *side) folder() string {
	cwd, _ := resolve(".")
	dir, err := filepath.Rel(cwd, s.tree.Abs(s.job.project.Path))
	if err != nil || s.job.project.Tool == model.Crossplane {
		return s.given[0]
	}
	// A command would take the name for a flag.
	if strings.HasPrefix(dir, "-") {
		return "./" + filepath.ToSlash(dir)
	}
	return filepath.ToSlash(dir)
}
