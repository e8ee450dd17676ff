package analyze

import (
	"context"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/parallel"
	"github.com/iac-advisor/iac-advisor/policies"
)

// judgeAcross judges the facts that show only when a root is seen beside the others.
func (c *checker) judgeAcross(ctx context.Context, rules *policies.Set) {
	var moves []move
	if c.base != nil {
		moves = c.findMoves(ctx)
	}
	for _, j := range c.jobs {
		if j.project.Tool != model.OpenTofu || j.removed {
			continue
		}
		facts := c.head.sharedStates(ctx, j.project)
		if len(facts) > 0 && j.former != nil {
			// A rule that fails on the base only makes the present findings count as new.
			verdicts, _ := judgeFacts(ctx, rules, j, c.base.sharedStates(ctx, j.former))
			j.priorVerdicts = append(j.priorVerdicts, verdicts...)
		}
		for environment, changed := range c.changedStates(ctx, j) {
			facts[environment] = append(facts[environment], changed...)
		}
		for _, m := range moves {
			if environment := m.to.environment.Name; m.to.job == j {
				facts[environment] = append(facts[environment], m.fact())
			}
		}
		maps.DeleteFunc(facts, func(environment string, _ []*model.Fact) bool { return j.graphIn(false, environment) == nil })
		verdicts, err := judgeFacts(ctx, rules, j, facts)
		j.verdicts = append(j.verdicts, verdicts...)
		failOn(err, j.inputs()...)
	}
}

// judgeFacts takes the facts by environment.
func judgeFacts(ctx context.Context, rules *policies.Set, j *job, facts map[string][]*model.Fact) ([]policies.Verdict, error) {
	var all []policies.Verdict
	for _, environment := range slices.Sorted(maps.Keys(facts)) {
		verdicts, err := rules.JudgeFacts(ctx, j.project, environment, facts[environment])
		if err != nil {
			return all, err
		}
		all = append(all, verdicts...)
	}
	return all, nil
}

// evaluateOthers returns a job for each project that the run leaves out, and that passes a test.
func (c *checker) evaluateOthers(ctx context.Context, wanted func(pair job) bool) []*job {
	var others []*job
	for _, pair := range c.allPairs() {
		if !c.linker.selected[pair.project] && wanted(pair) {
			others = append(others, &pair)
		}
	}
	parallel.Each(others, func(j *job) {
		j.outcome = c.linker.evaluated(ctx, evaluationKey{project: j.project, environment: c.options.Environment}).outcome
	})
	return others
}

// allPairs returns a job, not yet begun, for each project of either revision.
func (c *checker) allPairs() []job {
	var pairs []job
	seen := map[*model.Project]bool{}
	for _, project := range slices.Concat(c.head.projects, c.base.projects) {
		if pair := c.pairOf(project); !seen[pair.project] {
			seen[pair.project] = true
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
