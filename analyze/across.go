package analyze

import (
	"context"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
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
