package analyze

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/policies"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

// A checker checks one repository, any number of times. After an update it evaluates only the
// projects that read a changed file. It is for one goroutine at a time.
type checker struct {
	options Options
	*workspace
	settings *settings
	// providers is nil without --providers.
	providers *provider.Folder
	head      *revision
	// base is nil without Options.Base.
	base *revision
	// baseResults is nil for a checker that checks once.
	baseResults *baseResults
	records     []*record
	jobs        []*job
	// pairs holds a job, which is never begun, for each project of the base and for its match in the working tree.
	pairs  map[*model.Project]*job
	linker *linker
	// unaffected counts the jobs that Options.Affected has dropped.
	unaffected int
	// isSpared holds for the programs that Options.Affected does not run, even for their outputs. It may be nil.
	isSpared func(*model.Project) bool
	// follow is set only in the linker's copies of the checker.
	follow func(v *revision, environment string, link *model.Link)
	// pending are the changes that the jobs do not show yet.
	pending []source.Change
	// tools are those that the rules were compiled for.
	tools []model.Tool
	// rules waits for the compiled rules, which are made while the front ends work.
	rules   func() (*policies.Set, error)
	library func() (*policies.Library, error)
}

// open finds the repository and its projects. The caller closes the checker.
func open(ctx context.Context, options Options) (*checker, error) {
	if options.Affected && options.Base == "" {
		return nil, errors.New("--affected needs --base, the revision that the change starts from")
	}
	if !options.SkipRules {
		// The built-in rules are read once, while git lists the files.
		inBackground(func() (*policies.Library, error) { return policies.Load() })
	}
	workspace, err := openWorkspace(ctx, options)
	if err != nil {
		return nil, err
	}
	if options.lasting {
		workspace.tree.ForgetDisk()
	}
	c := &checker{options: options, workspace: workspace}
	err = c.openProviders(ctx)
	if err == nil {
		err = c.load(ctx)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *checker) close() {
	c.providers.Close()
	c.workspace.close()
}

// fork returns a checker that can be updated apart from this one. Only this one is closed.
func (c *checker) fork() *checker {
	forked, workspace := *c, *c.workspace
	forked.workspace, forked.pending = &workspace, slices.Clip(c.pending)
	forked.options.Progress = nil
	return &forked
}

// load makes a job for each project, and first reads the settings if there are none.
func (c *checker) load(ctx context.Context) error {
	if c.settings == nil {
		settings, err := c.loadSettings(ctx)
		if err != nil {
			return err
		}
		c.settings, c.rules = settings, nil
		c.loadRules()
	}
	c.jobs = nil
	if err := c.discover(ctx); err != nil {
		return err
	}
	if unreadable := c.tree.Unreadable(); len(c.jobs) == 0 && len(unreadable) > 0 {
		return fmt.Errorf("no project was found under %s, and the folder %s cannot be read", c.describePaths(), unreadable[0])
	}
	if len(c.jobs) == 0 && !c.options.AllowEmpty {
		return fmt.Errorf("no OpenTofu, Pulumi or Crossplane project under %s", c.describePaths())
	}
	c.compileRules()
	if c.options.migrating {
		return nil
	}
	if err := c.matchRecords(); err != nil {
		return err
	}
	if c.options.Affected {
		c.keepAffected(ctx)
	}
	return nil
}

// check evaluates the projects that have no current result, and concludes from all of them.
func (c *checker) check(ctx context.Context) (*Result, error) {
	if err := c.evaluateAll(ctx); err != nil {
		return nil, err
	}
	// Concluding drops jobs and adds verdicts, which the next check must not start from.
	conclusion := *c
	conclusion.jobs = nil
	for _, j := range c.jobs {
		j.current = true
		copied := *j
		copied.verdicts, copied.priorVerdicts = slices.Clip(j.verdicts), slices.Clip(j.priorVerdicts)
		conclusion.jobs = append(conclusion.jobs, &copied)
	}
	return conclusion.conclude(ctx)
}

// update gives files new content, without writing them. A file whose content is nil is as the disk
// now has it. A program that runs in its own process sees only the disk. After an error the
// checker is as it was, but for the files.
func (c *checker) update(ctx context.Context, contents map[string][]byte) error {
	before := c.tree
	c.tree = before.With(contents)
	for name := range contents {
		c.pending = append(c.pending, source.Change{Name: name, AddedOrRemoved: before.Has(name) != c.tree.Has(name)})
	}
	next := *c
	if c.settings.reads.AffectedBy(c.pending...) {
		next.settings, next.base = nil, nil
	}
	if err := next.load(ctx); err != nil {
		return err
	}
	if next.settings == c.settings {
		next.keepResults(ctx, c.jobs)
	}
	next.pending = nil
	*c = next
	return nil
}

// keepResults takes over the results that the pending changes cannot affect.
func (c *checker) keepResults(ctx context.Context, earlier []*job) {
	byPath := map[projectKey]*job{}
	for _, j := range earlier {
		byPath[keyOf(j.project)] = j
	}
	for _, j := range c.jobs {
		old := byPath[keyOf(j.project)]
		hasRecord := slices.ContainsFunc(c.records, func(rec *record) bool { return rec.job == j })
		if old == nil || !old.current || hasRecord || old.reads.AffectedBy(c.pending...) || !c.leadAsBefore(ctx, old) {
			continue
		}
		if reflect.DeepEqual(old.project, j.project) && reflect.DeepEqual(old.former, j.former) && old.removed == j.removed && old.doubt == j.doubt {
			j.outcome = old.outcome
		}
	}
}

type projectKey struct {
	tool model.Tool
	path string
}

func keyOf(project *model.Project) projectKey { return projectKey{project.Tool, project.Path} }
