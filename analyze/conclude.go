package analyze

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// conclude turns the jobs into the result.
func (r *run) conclude(ctx context.Context) (*Result, error) {
	result := &Result{Root: r.tree.Root, Paths: r.paths, Findings: []Finding{}, Suppressed: []Suppressed{}}
	if err := r.dropWithoutEnvironment(result); err != nil {
		return nil, err
	}
	if err := r.checkRecordsUsed(); err != nil {
		return nil, err
	}
	if r.base != nil {
		result.Base = r.base.commit
	}
	if !r.options.SkipRules {
		if err := r.concludeFindings(ctx, result); err != nil {
			return nil, err
		}
	}
	for _, j := range r.jobs {
		result.Projects = append(result.Projects, r.concludeProject(j))
		result.Compared = result.Compared || slices.ContainsFunc(j.environments, func(e *Environment) bool { return e.compared })
	}
	r.noteConfiguration(result)
	if r.options.UpdateBaseline {
		result.Baseline = r.updateBaseline(result)
	}
	return result, ctx.Err()
}

func (r *run) dropWithoutEnvironment(result *Result) error {
	if r.options.Environment == "" {
		return nil
	}
	var dropped []string
	r.jobs = slices.DeleteFunc(r.jobs, func(j *job) bool {
		if len(j.environments) == 0 {
			dropped = append(dropped, j.project.Path)
		}
		return len(j.environments) == 0
	})
	if len(r.jobs) == 0 {
		return fmt.Errorf("no project under %s has the environment %q", r.describePaths(), r.options.Environment)
	}
	if len(dropped) > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("not checked, as they have no environment %q: %s", r.options.Environment, strings.Join(dropped, ", ")))
	}
	return nil
}

func (r *run) concludeFindings(ctx context.Context, result *Result) error {
	library, err := r.library()
	if err != nil {
		return err
	}
	rules, err := r.rules()
	if err != nil {
		return err
	}
	result.Rules = library.Rules
	if !r.options.migrating {
		r.judgeRepository(ctx, rules)
	}
	texts := r.newTexts()
	silencer := r.newSilencer(library, texts)
	for _, j := range r.jobs {
		causes := merge(j.verdicts)
		r.markOld(j, causes)
		silencer.sort(causes, result)
	}
	for _, j := range r.jobs {
		silencer.sort(r.judgeComments(ctx, j, rules, silencer), result)
	}
	compare := func(a, b Finding) int {
		return cmp.Or(a.Location.Compare(b.Location), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Project, b.Project))
	}
	slices.SortStableFunc(result.Findings, compare)
	slices.SortStableFunc(result.Suppressed, func(a, b Suppressed) int { return compare(a.Finding, b.Finding) })
	for i, finding := range result.Findings {
		result.Findings[i].Excerpt = texts.excerpt(finding)
	}
	return nil
}

func (r *run) concludeProject(j *job) *Project {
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
	project.Gaps = mergeGaps(j.project.Tool, graphs)
	old := map[string]bool{}
	for _, input := range j.priorInputs() {
		for _, gap := range mergeGaps(j.project.Tool, []*model.Graph{input.Graph}) {
			old[gap.Fingerprint] = true
		}
	}
	for i, gap := range project.Gaps {
		project.Gaps[i].Accepted = old[gap.Fingerprint] || r.settings.baseline.hasGap(project, gap)
	}
	return project
}

// noteConfiguration tells of what the configuration leaves out, or sets to no effect.
func (r *run) noteConfiguration(result *Result) {
	if excluded := r.settings.Exclude; len(excluded) > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("not checked, as %s excludes them: %s", r.settings.File, strings.Join(excluded, ", ")))
	}
	for _, path := range slices.Sorted(maps.Keys(r.settings.Projects)) {
		if !slices.ContainsFunc(r.head.projects, func(project *model.Project) bool { return project.Path == path }) {
			result.Notes = append(result.Notes, r.settings.Errorf(model.Path{"projects", r.settings.Projects[path].Key}, "there is no project at %s", path).Error())
		}
	}
}
