package analyze

import (
	"context"
	"maps"
	"slices"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/policies"
)

func (j *job) inputs() []*policies.Input {
	inputs := make([]*policies.Input, len(j.environments))
	for i, environment := range j.environments {
		inputs[i] = &policies.Input{Project: j.project, Graph: environment.Graph}
		if environment.compared {
			inputs[i].Steps = environment.Steps
		}
	}
	return inputs
}

// priorInputs name the project by its present path, so that the verdicts on both sides compare.
func (j *job) priorInputs() []*policies.Input {
	var inputs []*policies.Input
	for _, name := range slices.Sorted(maps.Keys(j.prior)) {
		inputs = append(inputs, &policies.Input{Project: j.project, Graph: j.prior[name]})
	}
	return inputs
}

func (c *checker) judge(ctx context.Context, j *job) error {
	rules, err := c.rules()
	if err != nil {
		return err
	}
	for _, input := range j.inputs() {
		verdicts, err := rules.Judge(ctx, input)
		j.verdicts = append(j.verdicts, verdicts...)
		failOn(err, input)
		failOn(j.judgeSynthetic(ctx, rules, input.Graph), input)
	}
	if j.untouched {
		j.priorVerdicts = slices.Clone(j.verdicts)
		return nil
	}
	if len(j.verdicts) == 0 {
		return nil
	}
	for _, input := range j.priorInputs() {
		j.priorVerdicts = append(j.priorVerdicts, c.judgeBase(ctx, rules, input)...)
	}
	return nil
}

// judgeSynthetic adds the verdicts on synthetic XRs that no sample, and no simpler synthetic XR, has given.
func (j *job) judgeSynthetic(ctx context.Context, rules *policies.Set, graph *model.Graph) error {
	for _, change := range graph.Synthetic {
		verdicts, err := rules.JudgeSynthetic(ctx, j.project, change)
		if err != nil {
			return err
		}
		for _, verdict := range verdicts {
			given := func(other policies.Verdict) bool {
				return sameCause(verdict, other) && other.Environments[0] == graph.Environment && other.Severity.Rank() >= verdict.Severity.Rank()
			}
			if !slices.ContainsFunc(j.verdicts, given) {
				j.verdicts = append(j.verdicts, verdict)
			}
		}
	}
	return nil
}

// failOn fails what a rule could not judge, since passing it would call it clean.
func failOn(err error, inputs ...*policies.Input) {
	if err == nil {
		return
	}
	for _, input := range inputs {
		input.Graph.Failed = true
		input.Graph.Gaps = append(input.Graph.Gaps, model.Gap{
			Code: model.GapPolicyFailed, Reason: "a policy could not be evaluated: " + err.Error(),
			Remedy: "correct the rule, or turn it off in the configuration", Location: model.Location{File: input.Project.Path},
		})
	}
}

func (c *checker) judgeRepository(ctx context.Context, rules *policies.Set) {
	var inputs, priorInputs []*policies.Input
	for _, j := range slices.Concat(c.jobs, c.rivals(ctx)) {
		inputs = append(inputs, j.inputs()...)
		priorInputs = append(priorInputs, j.priorInputs()...)
	}
	verdicts, err := rules.JudgeRepository(ctx, inputs)
	failOn(err, inputs...)
	if len(verdicts) == 0 {
		return
	}
	jobs := map[projectKey]*job{}
	for _, j := range c.jobs {
		jobs[keyOf(j.project)] = j
	}
	for _, verdict := range verdicts {
		if j := jobs[projectKey{verdict.Tool, verdict.Project}]; j != nil {
			j.verdicts = append(j.verdicts, verdict)
		}
	}
	priorVerdicts, _ := rules.JudgeRepository(ctx, priorInputs)
	for _, verdict := range priorVerdicts {
		if j := jobs[projectKey{verdict.Tool, verdict.Project}]; j != nil {
			j.priorVerdicts = append(j.priorVerdicts, verdict)
		}
	}
}
