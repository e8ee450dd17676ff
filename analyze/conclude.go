package analyze

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// conclude turns the jobs into the result.
func (c *checker) conclude(ctx context.Context) (*Result, error) {
	result := &Result{Root: c.tree.Root, Paths: c.paths, Findings: []Finding{}, Suppressed: []Suppressed{}}
	if err := c.dropWithoutEnvironment(result); err != nil {
		return nil, err
	}
	if err := c.checkRecordsUsed(); err != nil {
		return nil, err
	}
	if c.base != nil {
		result.Base = c.base.commit
		if c.unaffected > 0 {
			result.Notes = append(result.Notes, fmt.Sprintf("not checked, as the change cannot affect them: %d of %d projects", c.unaffected, c.unaffected+len(c.jobs)))
		}
		if c.checkout.IsSparse() {
			result.Notes = append(result.Notes, "what this sparse checkout leaves out was neither checked nor compared")
		}
	}
	if !c.options.SkipRules {
		if err := c.concludeFindings(ctx, result); err != nil {
			return nil, err
		}
	}
	for _, j := range c.jobs {
		result.Projects = append(result.Projects, c.concludeProject(j))
		result.Links = append(result.Links, j.links()...)
		result.Compared = result.Compared || slices.ContainsFunc(j.environments, func(e *Environment) bool { return e.compared })
	}
	c.addUnreadableFolders(result)
	c.noteConfiguration(result)
	c.mask(result)
	if c.options.UpdateBaseline {
		result.Baseline = c.updateBaseline(result)
	}
	return result, ctx.Err()
}

func (c *checker) dropWithoutEnvironment(result *Result) error {
	if c.options.Environment == "" {
		return nil
	}
	var dropped []string
	c.jobs = slices.DeleteFunc(c.jobs, func(j *job) bool {
		if len(j.environments) == 0 {
			dropped = append(dropped, j.project.Path)
		}
		return len(j.environments) == 0
	})
	if len(c.jobs)+c.unaffected == 0 {
		return fmt.Errorf("no project under %s has the environment %q", c.describePaths(), c.options.Environment)
	}
	if len(dropped) > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("not checked, as they have no environment %q: %s", c.options.Environment, strings.Join(dropped, ", ")))
	}
	return nil
}

func (c *checker) concludeFindings(ctx context.Context, result *Result) error {
	library, err := c.library()
	if err != nil {
		return err
	}
	rules, err := c.rules()
	if err != nil {
		return err
	}
	result.Rules = library.Rules
	if !c.options.migrating {
		c.judgeRepository(ctx, rules)
		c.judgeAcross(ctx, rules)
	}
	texts := c.newTexts()
	silencer := c.newSilencer(library, texts)
	for _, j := range c.jobs {
		causes := merge(j.verdicts)
		c.markOld(j, causes, texts)
		c.lowerInSamples(ctx, j, causes)
		c.settings.baseline.inherit(j.project)
		silencer.sort(causes, result)
	}
	for _, j := range c.jobs {
		silencer.sort(c.judgeComments(ctx, j, rules, silencer), result)
	}
	result.RuleMessages = rules.Messages()
	compare := func(a, b Finding) int {
		return cmp.Or(a.Location.Compare(b.Location), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Project, b.Project))
	}
	slices.SortStableFunc(result.Findings, compare)
	slices.SortStableFunc(result.Suppressed, func(a, b Suppressed) int { return compare(a.Finding, b.Finding) })
	return nil
}

func (c *checker) concludeProject(j *job) *Project {
	project := &Project{Project: *j.project, Status: model.Checked, Environments: j.environments, Removed: j.removed}
	var graphs []*model.Graph
	for _, environment := range j.environments {
		environment.Status = environment.Graph.Status()
		project.Status = project.Status.Worst(environment.Status)
		graphs = append(graphs, environment.Graph)
		for _, note := range environment.Graph.Notes {
			if !slices.Contains(project.Notes, note) {
				project.Notes = append(project.Notes, note)
			}
		}
	}
	project.Notes = append(project.Notes, j.changedOutputNotes()...)
	project.Gaps = mergeGaps(j.project.Tool, graphs)
	old := map[string]bool{}
	for _, input := range j.priorInputs() {
		for _, gap := range mergeGaps(j.project.Tool, []*model.Graph{input.Graph}) {
			old[gap.Fingerprint] = true
		}
	}
	for i, gap := range project.Gaps {
		project.Gaps[i].Accepted = old[gap.Fingerprint] || c.settings.baseline.hasGap(project, gap)
		// Nothing else would tell of a change to a Stack.
		if gap.Code == model.GapTerraformStack && c.base != nil && c.touchesFiles(j) {
			project.Gaps[i].Accepted = false
		}
	}
	if project.Status == model.Failed && c.isOldFailure(j, project.Gaps) {
		project.FailedInBase = true
		project.Notes = append(project.Notes, "it fails in the base too, and this change does not touch it; only --fail-on-existing fails on that")
	}
	return project
}

// failuresOfTheRun say nothing of the project. They also keep it from reading what the change may touch.
var failuresOfTheRun = []string{
	model.GapInternalError, model.GapPolicyFailed, model.GapCLIFailed, model.GapInterrupted, model.GapStopped,
	model.GapRuntimeMissing, model.GapPackagesMissing, model.GapProgramStopped, model.GapNoIsolation,
}

func (c *checker) isOldFailure(j *job, gaps []Gap) bool {
	return j.untouched && !c.options.migrating &&
		!slices.ContainsFunc(c.records, func(rec *record) bool { return rec.job.project == j.project }) &&
		!slices.ContainsFunc(gaps, func(gap Gap) bool { return slices.Contains(failuresOfTheRun, gap.Code) })
}

// addUnreadableFolders gives a gap for each folder that may hide a project to the project around
// it, or else to the first.
func (c *checker) addUnreadableFolders(result *Result) {
	for _, dir := range c.tree.Unreadable() {
		if !c.isAsked(dir) || c.settings.Exclude.Match(dir) || len(result.Projects) == 0 {
			continue
		}
		owner := result.Projects[0]
		for _, project := range result.Projects {
			if source.Within(dir, project.Path) {
				owner = project
			}
		}
		gap := Gap{
			Code: model.GapUnreadableFile, Subject: dir, Location: Location{File: dir}, Fingerprint: fingerprint("folder\x00" + dir),
			Reason: fmt.Sprintf("the folder %s cannot be read, so no project in it was checked", dir), Remedy: "make it readable, or exclude it",
			Environments: []string{},
		}
		for _, environment := range owner.Environments {
			gap.Environments = append(gap.Environments, environment.Name)
		}
		gap.Accepted = c.settings.baseline.hasGap(owner, gap)
		owner.Gaps = append(owner.Gaps, gap)
		owner.Status = owner.Status.Worst(model.Partial)
	}
}

// noteConfiguration tells of what the configuration leaves out, or sets to no effect.
func (c *checker) noteConfiguration(result *Result) {
	if excluded := c.settings.Exclude; len(excluded) > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("not checked, as %s excludes them: %s", c.settings.File, strings.Join(excluded, ", ")))
	}
	noteMissing := func(path string, key ...any) {
		if !slices.ContainsFunc(c.head.projects, func(project *model.Project) bool { return project.Path == path }) {
			result.Notes = append(result.Notes, c.settings.Errorf(key, "there is no project at %s", path).Error())
		}
	}
	for i, link := range c.settings.Links {
		if link.To != "" {
			noteMissing(link.To, "links", i, "to")
		}
	}
	for _, path := range slices.Sorted(maps.Keys(c.settings.Projects)) {
		noteMissing(path, "projects", c.settings.Projects[path].Key)
	}
}
